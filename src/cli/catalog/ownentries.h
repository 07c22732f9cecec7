#pragma once

#include "cli/command.h"
#include "core/prices/changes.h"
#include "core/units/currency.h"

namespace inferplan {

/// The flags that describe a machine, a CPU or a GPU of the user's.
[[nodiscard]] std::vector<Flag> ownEntryFlags();

// Each adds the entry, or changes what the flags give in the one of that name.
void addMachineFrom(const Arguments& arguments, const std::string& name, CatalogChanges& changes);
void addCpuFrom(const Arguments& arguments, const std::string& id, CatalogChanges& changes);
void addGpuFrom(const Arguments& arguments, const std::string& id, CatalogChanges& changes);

/// --date, or today.
[[nodiscard]] std::string entryDateFrom(const Arguments& arguments);

/// Reads a price in the currency, with or without its sign. One with a dollar sign is in dollars.
[[nodiscard]] DollarsPerHour hourlyPriceFrom(std::string_view what, std::string_view value, const Currency& currency);

} // namespace inferplan

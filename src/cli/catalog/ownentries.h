#pragma once

#include "cli/command.h"
#include "core/prices/changes.h"

namespace inferplan {

/// The flags that describe a machine, a CPU or a GPU of the user's.
[[nodiscard]] std::vector<Flag> machineEntryFlags();
[[nodiscard]] std::vector<Flag> cpuEntryFlags();
[[nodiscard]] std::vector<Flag> gpuEntryFlags();

// Each adds the entry, or changes what the flags give in the one of that name.
void addMachineFrom(const Arguments& arguments, const std::string& name, CatalogChanges& changes);
void addCpuFrom(const Arguments& arguments, const std::string& id, CatalogChanges& changes);
void addGpuFrom(const Arguments& arguments, const std::string& id, CatalogChanges& changes);

/// --date, or today.
[[nodiscard]] std::string entryDateFrom(const Arguments& arguments);

/// A price as typed, with or without a dollar sign.
[[nodiscard]] DollarsPerHour hourlyPriceFrom(std::string_view what, std::string_view value);

} // namespace inferplan

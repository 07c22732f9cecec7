#pragma once

#include "cli/command.h"
#include "core/scenario/scenario.h"

namespace inferplan {

/// --currency and --exchange-rate.
[[nodiscard]] std::vector<Flag> currencyFlags(const std::string& group);

/// Returns `current` with those flags applied. Throws InputError for a currency whose rate nobody has given.
[[nodiscard]] Currency currencyFrom(const Arguments& arguments, const Currency& current = {});

/// --provider, --region, --regions, --pricing and the currency's flags.
[[nodiscard]] std::vector<Flag> marketFlags();

/// `market` with those flags applied. A region implies its provider, and a new provider its default region.
[[nodiscard]] Market marketFrom(const Arguments& arguments, Market market, const Catalog& catalog);

/// The types that have a name or belong to a family. Throws InputError, with the nearest name, when there are none.
[[nodiscard]] std::vector<const Instance*> instancesNamed(std::string_view name, const Catalog& catalog);

} // namespace inferplan

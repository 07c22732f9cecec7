#pragma once

#include "cli/command.h"
#include "core/scenario/scenario.h"

namespace inferplan {

/// --provider, --region and --pricing.
[[nodiscard]] std::vector<Flag> marketFlags();

/// `market` with those flags applied. A region implies its provider, and a new provider its default region.
[[nodiscard]] Market marketFrom(const Arguments& arguments, Market market, const Catalog& catalog);

/// The types that have a name or belong to a family. Throws InputError, with the nearest name, when there are none.
[[nodiscard]] std::vector<const Instance*> instancesNamed(std::string_view name, const Catalog& catalog);

} // namespace inferplan

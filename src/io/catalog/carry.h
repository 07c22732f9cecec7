#pragma once

#include "core/prices/changes.h"
#include "core/scenario/scenario.h"

namespace inferplan {

/// The changes that bear on a scenario: all of its market's, since the search weighs every type on sale, and the
/// machines and chips that its timings name. Other clouds' prices and discounts stay private.
[[nodiscard]] CatalogChanges changesUsedBy(const Scenario& scenario, const CatalogChanges& changes,
                                           const Catalog& base);

/// The scenario as it goes into a file: carrying what it uses of the changes that it brought, or else of `own`.
[[nodiscard]] Scenario packedScenario(Scenario scenario, const CatalogChanges& own, const Catalog& base);

/// A scenario from a file. One that carries just what `own` would give it follows the user's catalog again.
[[nodiscard]] Scenario unpackedScenario(Scenario scenario, const CatalogChanges& own, const Catalog& base);

} // namespace inferplan

#pragma once

#include "core/scenario/scenario.h"

namespace inferplan {

/// The catalog that every command plans with: the built-in one with the user's changes, or with those that the
/// command's scenario carries. It lives until the next command starts. Throws InputError when the user's is broken.
[[nodiscard]] const Catalog& commandCatalog();
[[nodiscard]] const CatalogChanges& commandUserChanges();

/// From now on, commandCatalog() is the one that the scenario is planned with.
void useCatalogOf(const Scenario& scenario);

/// Each command starts by reading the user's catalog afresh.
void forgetCommandCatalog();

} // namespace inferplan

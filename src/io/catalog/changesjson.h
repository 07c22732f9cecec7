#pragma once

#include "core/prices/changes.h"

namespace inferplan {

class JsonBuilder;
class JsonValue;

/// The object that a user's catalog file is, and that a scenario carries. Throws InputError unless it can be applied
/// to the built-in catalog.
[[nodiscard]] CatalogChanges readChangesObject(JsonValue object);
[[nodiscard]] JsonBuilder changesObject(const CatalogChanges& changes);

} // namespace inferplan

#pragma once

#include "core/prices/changes.h"

namespace inferplan {

// `base` is the built-in catalog. An edit that cannot be made throws InputError; applyChanges() checks the figures.

void setDiscount(CatalogChanges& changes, Discount discount); ///< One of 0 percent removes it.

/// Each adds the entry, or replaces the user's own of that name.
void putMachine(CatalogChanges& changes, OwnMachine machine, const Catalog& base);
void putCpu(CatalogChanges& changes, OwnChip cpu, const Catalog& base);
void putGpu(CatalogChanges& changes, OwnChip gpu, const Catalog& base);

/// Removes the user's machine, CPU or GPU of that name. Returns whether there was one.
bool removeEntry(CatalogChanges& changes, std::string_view name, const Catalog& base);

/// Drops the user's prices of a type, in one region or in all. Returns how many.
std::size_t resetPrices(CatalogChanges& changes, std::string_view instance, std::string_view region = {});

/// Takes in all of `other`, which wins where both have an entry.
void mergeChanges(CatalogChanges& changes, const CatalogChanges& other);

/// A type's figures as an entry of the user's, to edit or to start another from.
[[nodiscard]] OwnMachine machineLike(const Instance& instance);

} // namespace inferplan

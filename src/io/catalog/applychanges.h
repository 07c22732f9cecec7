#pragma once

#include "core/prices/changes.h"

namespace inferplan {

/// The catalog to plan with. A price for a type that neither has is left unused, so changes outlive a release that
/// drops a type. Throws InputError, naming the entry and the fix.
[[nodiscard]] Catalog applyChanges(const Catalog& base, const CatalogChanges& changes);

/// Whether the text is a day of the calendar, written as 2026-05-12.
[[nodiscard]] bool isIsoDate(std::string_view text);

/// Whether the text can name a machine, a chip, a cloud or a region.
[[nodiscard]] bool isUsableName(std::string_view text);

namespace limits {
constexpr DollarsPerHour minPrice{1e-6};
constexpr DollarsPerHour maxPrice{1e6};
constexpr double maxDiscountPercent = 99;
constexpr std::size_t maxEntryNameBytes = 100;
constexpr std::size_t maxSourceBytes = 300;
constexpr std::size_t maxOwnChips = 200;
constexpr std::size_t maxOwnMachines = 2000;
constexpr std::size_t maxOwnPrices = 100'000;
constexpr std::size_t maxRegions = 200; ///< Of one provider.
} // namespace limits

} // namespace inferplan

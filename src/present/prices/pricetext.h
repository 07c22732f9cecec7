#pragma once

#include "core/prices/refresh.h"
#include "core/units/currency.h"
#include "present/section.h"

namespace inferplan {

/// Says where a price of the user's comes from. For an owned server, that is its purchase and its running costs.
[[nodiscard]] std::string ownPriceSource(const Instance& instance, const OwnOrigin& origin, const Currency& currency);

/// "12% off AWS, 3 prices and 1 machine". Empty when there are no changes.
[[nodiscard]] std::string changesSummary(const CatalogChanges& changes, const Catalog& catalog);

/// Every entry. `catalog` has the changes applied.
[[nodiscard]] std::vector<Section> changesSections(const CatalogChanges& changes, const Catalog& catalog,
                                                   const Currency& currency);

/// One row for each of the refresh's prices, or else for each of its machines.
[[nodiscard]] Table refreshTable(const Refresh& refresh, const Currency& currency);

/// What kind of file it is, and how many of its rows change something, confirm a price or are flagged.
[[nodiscard]] std::string refreshSummary(const PriceSheet& sheet, const Refresh& refresh);

/// What the reader assumed and what it skipped, one sentence each.
[[nodiscard]] std::vector<std::string> sheetNotes(const PriceSheet& sheet);

} // namespace inferplan

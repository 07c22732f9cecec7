#pragma once

#include "core/hardware/catalog.h"
#include "core/units/currency.h"
#include "present/section.h"

namespace inferplan {

/// A part of the catalog to browse.
struct CatalogListing {
    Table table;
    std::vector<std::vector<std::optional<double>>> sortKeys; ///< [row][column]. Empty for text and missing figures.
    std::vector<std::string> sources; ///< For each row: what is unverified, notes and sources, one a line.
    std::vector<std::pair<std::string, std::string>> entries; ///< For each row: a type and a region, or a chip's id.
    std::vector<std::string> dispensable; ///< A narrow view leaves out the columns of these titles, in this order.
};

/// "2026-05-12", or "2026-05-12 to 2026-09-01" when the user has renewed some of its prices.
[[nodiscard]] std::string priceDates(const RegionPrice& listing);

/// One row for each type in each region that sells it, and for each of the user's that has no price yet.
[[nodiscard]] CatalogListing machineListing(const Catalog& catalog, const Currency& currency);
[[nodiscard]] CatalogListing gpuListing(const Catalog& catalog);
[[nodiscard]] CatalogListing cpuListing(const Catalog& catalog);

} // namespace inferplan

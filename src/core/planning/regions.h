#pragma once

#include "core/scenario/scenario.h"

namespace inferplan {

/// Whether a market buys in one region of a cloud.
[[nodiscard]] bool coversRegion(const Market& market, const Provider& cloud, std::string_view region);
[[nodiscard]] bool coversCloud(const Market& market, const Provider& cloud);

/// Returns every region of the catalog once, in the order of its clouds.
[[nodiscard]] std::vector<std::string> allRegions(const Catalog& catalog);

/// Returns the market in the catalog's spelling, without the regions that the catalog lacks. A set of one region
/// becomes that region of its cloud, and a larger set has `anyChoice` as its provider.
[[nodiscard]] Market settledMarket(Market market, const Catalog& catalog);

} // namespace inferplan

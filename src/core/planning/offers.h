#pragma once

#include "core/scenario/scenario.h"

namespace inferplan {

/// An instance type on sale in a scenario's market. It points into the catalog.
struct Offer {
    const Instance* instance = nullptr;
    const RegionPrice* listing = nullptr;
    DollarsPerHour price; ///< Of one machine, under the market's pricing.
};

[[nodiscard]] Side sideOf(const Instance& instance);

/// What the market sells for one side, narrowed to an instance name or a family unless that is `anyChoice`.
[[nodiscard]] std::vector<Offer> offersIn(const Catalog& catalog, const Market& market, Side side,
                                          std::string_view instance = anyChoice);

/// The precisions that at least one of the offers can run.
[[nodiscard]] std::vector<Precision> precisionsOf(const std::vector<Offer>& offers);

} // namespace inferplan

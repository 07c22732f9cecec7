#pragma once

#include "core/planning/planner.h"

#include <cmath>

namespace inferplan {

struct CostPoint {
    PerSecond peak;
    std::optional<Dollars> perMillion; ///< Empty where the side cannot meet the target.
};

/// The peak rates between which the cheaper side changes. They are equal when the costs cross once.
struct Crossing {
    PerSecond from;
    PerSecond to;
    Side cheaperAbove = Side::Gpu;

    [[nodiscard]] PerSecond middle() const { return {std::sqrt(from.value * to.value)}; }
};

/// Each side's cost as the traffic moves, in whole machines, under the scenario's target and spare rule. The average
/// keeps its ratio to the peak, and pinned counts are ignored.
struct BreakEven {
    std::vector<CostPoint> cpu;
    std::vector<CostPoint> gpu;
    std::vector<CostPoint> cpuInt8;   ///< It is empty when INT8 is pinned already, or is not allowed.
    std::optional<Crossing> crossing; ///< Empty when one side is the cheaper at every rate.
};

[[nodiscard]] BreakEven breakEven(Planner& planner, const Scenario& scenario);

/// The same, but it asks `mustPause` after each fleet that it sizes, and returns nothing when that says yes. The
/// planner remembers those fleets, so the next call goes on from there.
[[nodiscard]] std::optional<BreakEven> breakEven(Planner& planner, const Scenario& scenario,
                                                 const std::function<bool()>& mustPause);

} // namespace inferplan

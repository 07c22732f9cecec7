#include "core/planning/budget.h"

#include "core/planning/edits.h"
#include "core/planning/preference.h"
#include "core/planning/ratelimit.h"

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

/// More traffic never costs less, so the highest peak that `isAffordable` accepts can be found by bisection.
std::optional<PerSecond> highestAffordable(const std::function<bool(PerSecond)>& isAffordable) {
    constexpr double stride = 10;
    PerSecond low{100};
    while (!isAffordable(low)) {
        low = low / stride;
        if (low < limits::minRate)
            return std::nullopt;
    }
    while (low < limits::maxRate && isAffordable(low * stride))
        low = low * stride;
    for (PerSecond high = std::min(low * stride, limits::maxRate); high > low * 1.005;) {
        const PerSecond middle{std::sqrt(low.value * high.value)};
        (isAffordable(middle) ? low : high) = middle;
    }
    return low;
}

std::optional<SidePlan> largestWithin(const Job& job, const Scenario& scenario, Side side, Dollars budget) {
    const DollarsPerHour ceiling{budget.value / inHours(billingMonth)};
    const PreferredSearch search(job, scenario, side, scenario.side(side));
    const std::optional<PerSecond> roughly = highestAffordable([&](PerSecond rate) {
        const std::optional<DollarsPerHour> price = search.price(job.with(Effort::Sketch).at(rate));
        return price && !costsLess(ceiling, *price);
    });
    const auto planFor = [&](PerSecond rate) -> std::optional<SidePlan> {
        const std::optional<Option> option =
            search.confirmed(job.at(std::clamp(rate, limits::minRate, limits::maxRate)));
        if (!option || !option->meetsTarget() || costsLess(ceiling, option->cost.perHour))
            return std::nullopt;
        return atItsLimit(job, scenario, *option);
    };
    if (!roughly)
        return std::nullopt;

    // Short runs found that peak, and long ones may put it a little lower or higher.
    std::optional<SidePlan> best;
    for (const double share : {1.0, 0.98, 0.95, 0.9, 0.8, 0.6, 0.3, 0.05}) {
        if (!best)
            best = planFor(*roughly * share);
    }
    constexpr int maxRaises = 6;
    for (int raise = 0; best && raise < maxRaises && best->option.peak < limits::maxRate; ++raise) {
        std::optional<SidePlan> larger = planFor(best->option.peak * 1.015);
        if (!larger)
            break;
        best = std::move(larger);
    }
    return best;
}

} // namespace

std::optional<SidePlan> planWithinBudget(const Job& job, const Scenario& scenario, Side side, Dollars budget) {
    std::optional<SidePlan> plan = largestWithin(job, scenario, side, budget);
    if (!plan || scenario.search.prefer == Preference::Cheapest)
        return plan;
    // More traffic can make other, costlier types the proven ones, while more of the chosen types are still affordable.
    Scenario narrowed = scenario;
    holdFleet(narrowed, plan->option);
    narrowed.side(side).count = scenario.side(side).count;
    narrowed.side(side).gatewayCount = scenario.side(side).gatewayCount;
    std::optional<SidePlan> larger = largestWithin(job, narrowed, side, budget);
    return larger && larger->option.peak > plan->option.peak ? larger : plan;
}

} // namespace inferplan

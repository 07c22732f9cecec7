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

/// Returns the largest affordable fleet of the same types as an option.
std::optional<SidePlan> largestLike(const Job& job, const Scenario& scenario, const Option& option, Dollars budget) {
    Scenario narrowed = scenario;
    holdFleet(narrowed, option);
    narrowed.side(option.side).count = scenario.side(option.side).count;
    narrowed.side(option.side).gatewayCount = scenario.side(option.side).gatewayCount;
    return largestWithin(job, narrowed, option.side, budget);
}

/// Returns the affordable fleet that carries the most at the slow end of its batch times, however complex it is.
std::optional<Option> strongestWhenSlow(const Job& job, const Scenario& scenario, Side side, Dollars budget) {
    const SideSearch slow(job, scenario, side, scenario.side(side), {TimeChoice::End::Slow});
    const Job quick = job.with(Effort::Sketch);
    const std::optional<PerSecond> most = highestAffordable([&](PerSecond rate) {
        const std::optional<DollarsPerHour> price = slow.lowestPrice(quick.at(rate));
        return price && *price * billingMonth <= budget;
    });
    return most ? FleetSearch(quick.at(*most), slow.rules).screened(slow.layouts) : std::nullopt;
}

} // namespace

std::optional<SidePlan> planWithinBudget(const Job& job, const Scenario& scenario, Side side, Dollars budget) {
    std::optional<SidePlan> plan = largestWithin(job, scenario, side, budget);
    if (!plan || scenario.search.prefer == Preference::Cheapest)
        return plan;
    // The proven fleet for a little more traffic may be a simpler one beyond the budget, which ends that search early.
    // So the budget is spent on the types that it found, and on those that would carry the most.
    const auto adopt = [&plan](std::optional<SidePlan> other, double margin) {
        if (other && other->option.peak > plan->option.peak * margin)
            plan = std::move(other);
    };
    adopt(largestLike(job, scenario, plan->option, budget), 1);
    if (const std::optional<Option> strongest = strongestWhenSlow(job, scenario, side, budget)) {
        const ServiceCurve& own = plan->option.service;
        const bool givesUpMeasured = own.basis == Basis::Measured && strongest->service.basis != Basis::Measured;
        const double forDoubt = std::max(1.0, strongest->service.highFactor / own.highFactor);
        adopt(largestLike(job, scenario, *strongest, budget),
              forDoubt * (givesUpMeasured ? measuredAllowance : simplicityAllowance));
    }
    return plan;
}

} // namespace inferplan

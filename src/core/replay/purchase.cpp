#include "core/replay/purchase.h"

#include <algorithm>

namespace inferplan {

int spotAllowance(int machines, double spotShare) {
    constexpr double rounding = 1e-9;
    return static_cast<int>(machines * spotShare + rounding);
}

int spotMachines(int machines, int committed, const Prices& prices, double spotShare) {
    if (!prices.spot || *prices.spot >= prices.onDemand)
        return 0;
    return std::clamp(machines - committed, 0, spotAllowance(machines, spotShare));
}

Mix mixWith(int committed, const Usage& usage, const Prices& prices, double spotShare) {
    Mix mix{committed};
    for (const auto& [machines, time] : usage) {
        const int spot = spotMachines(machines, committed, prices, spotShare);
        const int onDemand = std::max(0, machines - committed - spot);
        mix.maxSpot = std::max(mix.maxSpot, spot);
        mix.maxOnDemand = std::max(mix.maxOnDemand, onDemand);
        mix.cost += (prices.committed.value_or(prices.onDemand) * committed + prices.onDemand * onDemand +
                     prices.spot.value_or(prices.onDemand) * spot) *
                    time;
    }
    return mix;
}

Mix cheapestMix(const Usage& usage, const Prices& prices, double spotShare) {
    Mix best = mixWith(0, usage, prices, spotShare);
    const int most = prices.committed && !usage.empty() ? usage.rbegin()->first : 0;
    for (int committed = 1; committed <= most; ++committed) {
        if (const Mix mix = mixWith(committed, usage, prices, spotShare); mix.cost < best.cost * (1 - 1e-9))
            best = mix;
    }
    return best;
}

Dollars costFixedAtPeak(const Usage& usage, const Prices& prices) {
    Dollars cost;
    for (const auto& [machines, time] : usage)
        cost += prices.onDemand * usage.rbegin()->first * time;
    return cost;
}

} // namespace inferplan

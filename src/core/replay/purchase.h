#pragma once

#include "core/units/units.h"

#include <map>
#include <optional>

namespace inferplan {

/// For how long each number of machines was rented.
using Usage = std::map<int, Seconds>;

/// Of one machine. Empty where it is not sold that way.
struct Prices {
    DollarsPerHour onDemand;
    std::optional<DollarsPerHour> committed;
    std::optional<DollarsPerHour> spot;
};

/// A way to buy a pool. Committed machines are paid for throughout; spot and then on-demand ones cover the rest.
struct Mix {
    int committed = 0;
    int maxOnDemand = 0;
    int maxSpot = 0;
    Dollars cost;
};

/// How many of `machines` may be spot ones.
[[nodiscard]] int spotAllowance(int machines, double spotShare);

/// The spot machines of a mix while `machines` run.
[[nodiscard]] int spotMachines(int machines, int committed, const Prices& prices, double spotShare);

[[nodiscard]] Mix mixWith(int committed, const Usage& usage, const Prices& prices, double spotShare);

/// Of mixes that cost the same, the one with the least commitment.
[[nodiscard]] Mix cheapestMix(const Usage& usage, const Prices& prices, double spotShare);

/// On demand, with as many machines throughout as there ever were.
[[nodiscard]] Dollars costFixedAtPeak(const Usage& usage, const Prices& prices);

} // namespace inferplan

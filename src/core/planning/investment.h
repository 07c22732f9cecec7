#pragma once

#include "core/planning/planner.h"

namespace inferplan {

/// What it takes to buy a fleet of the user's own machines.
struct Investment {
    Dollars purchase;
    Dollars runningPerMonth; ///< This is the monthly cost without the write-off of the purchase.
    Seconds life;            ///< The model's machines are written off over this time.
};

/// Returns nothing for a fleet that is rented, or whose machines have no purchase price.
[[nodiscard]] std::optional<Investment> investmentIn(const Option& option);

/// Owning one fleet, set against renting another.
struct Payback {
    Investment investment;
    Dollars rentPerMonth;
    std::optional<double> months; ///< It is empty when running the owned machines costs more than the rent.
    bool ownsToday = false;       ///< Today's fleet is the owned one, and the recommended one is rented.
};

/// Returns nothing for a fleet that has no investment.
[[nodiscard]] std::optional<Payback> paybackOf(const Option& owned, Dollars rentPerMonth);

/// Returns nothing unless one of today's fleet and the recommended one is owned, and the other is rented.
[[nodiscard]] std::optional<Payback> paybackOf(const Comparison& comparison);

} // namespace inferplan

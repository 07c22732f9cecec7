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

/// Returns how many machines of a recommended pool the user owns already.
[[nodiscard]] int alreadyOwned(const Comparison& comparison, const Pool& pool);

/// Returns what must still be spent to buy the recommended fleet. It is zero when that is rented, or is owned already.
[[nodiscard]] Dollars purchaseStillNeeded(const Comparison& comparison);

/// Whether today's servers are owned, meet the target, and cost no more to run than the recommended fleet costs. Their
/// purchase is spent, so there is then nothing to gain from a change.
[[nodiscard]] bool isBestToKeepToday(const Comparison& comparison);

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

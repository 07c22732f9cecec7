#pragma once

#include "core/planning/investment.h"

namespace inferplan {

// The words for what a fleet costs and saves, which the window, the report and the command line share.

/// Formats an amount that depends on a side's size. It is rounded, and says "about", where that size is a guess.
[[nodiscard]] std::string costText(const Scenario& scenario, const SidePlan& plan, Dollars amount);

/// Formats an amount for an option, which has no range to judge it by. It is rounded whenever the speed is estimated.
[[nodiscard]] std::string moneyOnBasis(Dollars amount, const Option& option, const Currency& currency);

/// Returns "$1,921 less than today" or the like. It is empty without today's fleet or a recommendation.
[[nodiscard]] std::string savingText(const Scenario& scenario, const Comparison& comparison);

/// Says in one sentence that the user's own servers are the best choice. It is empty when they are not.
[[nodiscard]] std::string keepTodayText(const Scenario& scenario, const Comparison& comparison);

/// Says in one sentence what owning costs up front, and when that is paid back.
[[nodiscard]] std::string paybackText(const Scenario& scenario, const Payback& payback);

/// Sets the recommended fleet against the one that was recommended before, whichever side each is on.
[[nodiscard]] std::string baselineText(const Scenario& scenario, const Comparison& comparison,
                                       const Comparison& baseline);

} // namespace inferplan

#pragma once

#include "core/planning/job.h"
#include "core/planning/planner.h"

namespace inferplan {

/// Returns the side's fleet that carries the most within the monthly budget, with the figures of that peak. It returns
/// nothing when no fleet within the budget meets the target.
[[nodiscard]] std::optional<SidePlan> planWithinBudget(const Job& job, const Scenario& scenario, Side side,
                                                       Dollars budget);

} // namespace inferplan

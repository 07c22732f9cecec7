#pragma once

#include "core/planning/job.h"
#include "core/planning/planner.h"

namespace inferplan {

/// Finds the highest peak at which an option's machines meet the target and the limits, to within 1 %. They keep their
/// types, counts and precision, and may use any batching and workers that the scenario leaves to the planner.
/// It asks `mustPause` after each new trial, and returns nothing when that says yes. The workspace remembers the
/// trials, so the next call goes on from there.
[[nodiscard]] std::optional<RateLimit> rateLimitOf(const Job& job, const Scenario& scenario, const Option& option,
                                                   const std::function<bool()>& mustPause = {});

/// Returns the same machines with the figures of the highest peak that they handle, unless they handle none.
[[nodiscard]] SidePlan atItsLimit(const Job& job, const Scenario& scenario, const Option& option);

} // namespace inferplan

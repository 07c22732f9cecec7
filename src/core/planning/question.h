#pragma once

#include "core/planning/planner.h"

namespace inferplan {

/// Returns the service that the answer describes, which is what gets drawn, replayed and exported. A deadline becomes
/// steady traffic for the length of a run, with no latency target, spare or limit on load. A budget takes the peak that
/// its recommended fleet carries. Planning the result gives the same fleets, and a scenario that asks for a size is
/// returned as it is.
[[nodiscard]] Scenario asPlanned(Scenario scenario, const Comparison& comparison);

} // namespace inferplan

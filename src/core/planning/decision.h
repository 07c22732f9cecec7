#pragma once

#include "core/planning/planner.h"

namespace inferplan {

/// Chooses between the two sides of a comparison, and says whether it is too close to call.
void giveVerdict(Comparison& comparison, const Scenario& scenario);

} // namespace inferplan

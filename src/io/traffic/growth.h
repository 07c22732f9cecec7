#pragma once

#include "core/traffic/apply.h"

namespace inferplan {

/// Plans for the recording, grown by a factor: sets the peak, the average and, for a log, the shape, and replays it.
/// Throws InputError when it holds no traffic or more than the planner takes; the scenario is then unchanged.
void applyRecording(Scenario& scenario, Recording recording, double growth = 1);

/// Scales the peak and the average to this many times the scenario's recording, or without one by this factor.
/// Throws as `applyRecording` does.
void setGrowth(Scenario& scenario, double growth);

} // namespace inferplan

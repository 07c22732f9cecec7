#pragma once

#include "core/scenario/scenario.h"
#include "core/traffic/recording.h"

namespace inferplan {

/// Plans for the recording, grown by a factor: sets the peak, the average and, for a log, the shape, and replays it.
/// Throws InputError when it holds no traffic or more than the planner takes; the scenario is then unchanged.
void applyRecording(Scenario& scenario, Recording recording, double growth = 1);

/// Null when the scenario replays a pattern.
[[nodiscard]] const Recording* replayedRecording(const Scenario& scenario);

/// How many times its recording the scenario plans for. Moving the peak changes it. 1 without a recording.
[[nodiscard]] double growthOf(const Scenario& scenario);

/// Scales the peak and the average to this many times the scenario's recording, or without one by this factor.
/// Throws as `applyRecording` does.
void setGrowth(Scenario& scenario, double growth);

} // namespace inferplan

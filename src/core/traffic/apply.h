#pragma once

#include "core/scenario/recording.h"
#include "core/scenario/scenario.h"

namespace inferplan {

/// Null when the scenario replays a pattern.
[[nodiscard]] const Recording* replayedRecording(const Scenario& scenario);

/// How many times its recording the scenario plans for. Moving the peak changes it. 1 without a recording.
[[nodiscard]] double growthOf(const Scenario& scenario);

} // namespace inferplan

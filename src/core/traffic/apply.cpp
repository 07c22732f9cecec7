#include "core/traffic/apply.h"

namespace inferplan {

const Recording* replayedRecording(const Scenario& scenario) {
    return scenario.replay.traffic == ReplayTraffic::Recorded ? scenario.replay.recording.data.get() : nullptr;
}

double growthOf(const Scenario& scenario) {
    const auto& recording = scenario.replay.recording.data;
    return recording ? scenario.traffic.peak / sizingRate(*recording) : 1;
}

} // namespace inferplan

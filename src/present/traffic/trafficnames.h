#pragma once

#include "core/replay/replay.h"
#include "core/scenario/recording.h"

namespace inferplan {

[[nodiscard]] std::string displayName(ReplayTraffic traffic); ///< "daily pattern"
[[nodiscard]] std::string displayName(ScalingMetric metric);  ///< "queue time"
[[nodiscard]] std::string displayName(IncidentKind kind);     ///< "machine lost"
[[nodiscard]] std::string poolName(PoolId pool);              ///< "preprocessing servers"

/// The unit in which a replay of some length tells the time since its start.
struct TimeUnit {
    Seconds size;
    std::string name; ///< "h"

    [[nodiscard]] static TimeUnit forLength(Seconds length);
    /// "14 h".
    [[nodiscard]] std::string format(Seconds time) const;
};

/// "2 machines lost", "2× traffic for 30 min".
[[nodiscard]] std::string incidentName(const Incident& incident);

/// A recording's length, average, peak and burstiness, as it was read.
[[nodiscard]] std::string describeRecording(const Recording& recording);

/// The pattern or the recording that the scenario replays, and its growth.
[[nodiscard]] std::string replayedTrafficText(const Scenario& scenario);

} // namespace inferplan

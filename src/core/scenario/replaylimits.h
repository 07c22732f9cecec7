#pragma once

#include "core/units/units.h"

#include <cstddef>

namespace inferplan::limits {

// The bounds of a replay, the same for files, flags and the window.

constexpr double maxReplayRequests = 2e9;
constexpr PerSecond maxReplayRate{1e8};
constexpr int maxReplayMachines = 5000;
constexpr std::size_t maxBacklog = 2'000'000; ///< In the whole fleet. Further arrivals are dropped.
constexpr Seconds minReplayDuration{1};
constexpr Seconds maxReplayDuration = hours(24 * 730);
constexpr Seconds maxStartUp = hours(24);
constexpr Seconds maxScaleDownWindow = hours(1); ///< As in Kubernetes.
constexpr Seconds minMetricWindow{15};           ///< The autoscaler reads its metric no more often than this.
constexpr Seconds maxMetricWindow = hours(1);
constexpr double minTargetLoad = 0.01;
constexpr int maxIncidents = 100;
constexpr double maxSurgeFactor = 1000;
constexpr double minGrowth = 1e-6;
constexpr double maxGrowth = 1e9;

} // namespace inferplan::limits

#pragma once

#include "core/planning/analysis.h"
#include "present/chart.h"

namespace inferplan {

/// x is the batch size. The GPU's marker stands at the batch limit.
[[nodiscard]] Chart throughputChart(const Overview& overview);
/// x is the peak rate, where the markers stand.
[[nodiscard]] Chart latencyChart(const Overview& overview);
/// x is the peak rate, where the markers stand.
[[nodiscard]] Chart costChart(const Overview& overview);
/// The load of each stage, with the bottleneck marked. A stage that cannot keep up stands out.
[[nodiscard]] Chart stageChart(const Overview& overview);

} // namespace inferplan

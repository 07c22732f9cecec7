#pragma once

#include "core/planning/analysis.h"
#include "present/chart.h"

namespace inferplan {

// A job with a deadline has no latency and no traffic, so these take the place of the charts on those.

/// x is the number of machines that run the model. The markers stand at each side's own.
[[nodiscard]] Chart finishTimeChart(const Overview& overview);
[[nodiscard]] Chart runCostChart(const Overview& overview);
/// How many items each fleet has done at each moment of a run.
[[nodiscard]] Chart runProgressChart(const Overview& overview);

} // namespace inferplan

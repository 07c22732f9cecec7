#pragma once

#include "core/replay/replay.h"
#include "present/chart.h"

namespace inferplan {

/// Four charts on the same time axis.
struct ReplayCharts {
    Chart traffic;
    Chart machines;
    Chart backlog;
    Chart latency;
};

[[nodiscard]] ReplayCharts replayCharts(const Scenario& scenario, const Option& option, const Replay& replayed);

/// The same charts before there is a replay: the traffic that it will play, and `why` in place of the rest.
[[nodiscard]] ReplayCharts pendingReplayCharts(const Scenario& scenario, const std::string& why);

} // namespace inferplan

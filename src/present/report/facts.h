#pragma once

#include "core/planning/analysis.h"
#include "core/replay/autoscaledbill.h"
#include "present/plan/warnings.h"

namespace inferplan {

/// Everything that is worked out for a report, before any of it is worded.
struct ReportFacts {
    Overview overview;
    Alternatives alternatives;
    std::optional<AutoscaledBill> bill;
    /// This is what the Traffic tab plays. It is null when the report does without, or when it cannot be played.
    std::shared_ptr<const Replay> replay;
    Comparison doubled;                       ///< The plan for twice the traffic, or for twice the items of a deadline.
    std::shared_ptr<const Overview> baseline; ///< It is null unless one is pinned in the window.
    std::vector<Warning> warnings;
    std::chrono::year_month_day date{};
};

/// The window and the command line both gather theirs here. It replays the traffic unless the cache holds that replay,
/// and throws Cancelled once it is told to stop.
[[nodiscard]] ReportFacts reportFactsOf(Planner& planner, const Scenario& scenario, ReplayCache& replays,
                                        const ReplayControl& control = {});

} // namespace inferplan

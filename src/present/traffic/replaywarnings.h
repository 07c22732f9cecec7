#pragma once

#include "core/replay/autoscaledbill.h"
#include "present/plan/warnings.h"

namespace inferplan {

constexpr std::string_view replayMissId = "replay-misses";
constexpr std::string_view autoscalingLeftOutId = "autoscaling-left-out";

/// Warns of a fleet that holds at the steady peak, and so looks safe everywhere else, but fails in its replay.
[[nodiscard]] std::optional<Warning> missInReplay(const Scenario& scenario, const Option& option, const Replay& played);

/// Says why the scenario's autoscaler is not in the monthly sum. `bill` is empty while the replay still runs.
[[nodiscard]] std::optional<Warning> autoscalingWarning(const Scenario& scenario, const Comparison& comparison,
                                                        const std::optional<AutoscaledBill>& bill);

/// Puts a warning, if there is one, before the others of its severity.
void addReplayWarning(std::vector<Warning>& warnings, std::optional<Warning> warning);

} // namespace inferplan

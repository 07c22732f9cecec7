#pragma once

#include "core/replay/replaycache.h"

namespace inferplan {

/// What the recommended fleet costs under the scenario's autoscaler.
struct AutoscaledBill {
    std::shared_ptr<const Replay> replay; ///< It is null when the traffic is too large to play whole.
    /// It is empty unless the replay meets the target and can stand for a month. The plan then asks for the fixed
    /// fleet.
    std::optional<Dollars> perMonth;
};

/// Whether an autoscaler has a say in the monthly sum. It has none for a deadline, or for machines that are owned.
[[nodiscard]] bool isAutoscaled(const Scenario& scenario, const Comparison& comparison);

/// Replays the recommended fleet. Returns nothing unless isAutoscaled(). Throws Cancelled.
[[nodiscard]] std::optional<AutoscaledBill> autoscaledBillOf(const Scenario& scenario, const Comparison& comparison,
                                                             ReplayCache& cache, const ReplayControl& control = {});

/// The same, and it puts the sum into the comparison.
std::optional<AutoscaledBill> addAutoscaledBill(const Scenario& scenario, Comparison& comparison, ReplayCache& cache,
                                                const ReplayControl& control = {});

/// After this long the scenario's traffic repeats.
[[nodiscard]] Seconds trafficCycleOf(const Scenario& scenario);

/// A cost over the time that was played, as that of a month which repeats the replay.
[[nodiscard]] Dollars overAMonth(Dollars cost, const Replay& played);

} // namespace inferplan

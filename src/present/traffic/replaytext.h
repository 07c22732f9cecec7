#pragma once

#include "core/replay/replay.h"
#include "present/section.h"

namespace inferplan {

/// One or two sentences: whether the target held, what was late or dropped, and the cost.
[[nodiscard]] std::string replayHeadline(const Scenario& scenario, const Replay& played);

/// The totals, the incidents, and what was replayed against what.
[[nodiscard]] Section replayOutcome(const Scenario& scenario, const Option& option, const Replay& played);

/// The cheapest mix of committed, on-demand and spot machines, and what losing the spot ones does.
[[nodiscard]] Section replayPurchase(const Scenario& scenario, const Option& option, const Replay& played);

/// "g4dn.xlarge: 6 committed and up to 2 spot; c6i.xlarge: 2 committed".
[[nodiscard]] std::string fleetMixText(const Option& option, const Timeline& timeline, const FleetMix& mix);

/// Names the pool that caused a replay's misses, and what would help. Empty when the replay meets the target.
[[nodiscard]] std::string replayFault(const Scenario& scenario, const Replay& played);

/// The parts that were not played, and the limits that were reached.
[[nodiscard]] std::vector<std::string> replayCaveats(const Scenario& scenario, const Replay& played);

/// Why `optionToReplay` found no fleet.
[[nodiscard]] std::string whyNoFleet(const Scenario& scenario);
/// Why `canReplay` refused a fleet.
[[nodiscard]] std::string whyTooLargeToReplay(const Scenario& scenario);
/// The fleet that `optionToReplay` finds. Throws InputError when there is none, or when it is too large to replay.
[[nodiscard]] const Option& replayableOption(const Scenario& scenario, const Comparison& comparison);

/// One row for each interval, unrounded, for CSV.
[[nodiscard]] Table replayTable(const Replay& played);

/// The report's appendix on a replay: its charts, its totals and the other ways to pay for the fleet.
[[nodiscard]] Section replaySection(const Scenario& scenario, const Option& option, const Replay& played);

} // namespace inferplan

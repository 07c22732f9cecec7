#pragma once

#include "core/planning/sidesearch.h"

namespace inferplan {

// A job with a deadline keeps its machines full, so it needs arithmetic and no queueing.

/// The items a second that a fleet must carry in full batches to finish in time, start-up and interruptions counted.
[[nodiscard]] PerSecond rateForDeadline(const Scenario& scenario);

/// Returns one run of the scenario's job on these pools.
[[nodiscard]] DeadlineRun runOfDeadline(const Scenario& scenario, const Path& path, std::span<const Pool> pools);

/// Returns how long a run of the same fleet takes if its batch times are at the slow end of their range.
[[nodiscard]] Seconds slowestRunOf(const Scenario& scenario, const Option& option);

/// Returns the fleet that finishes in time for the least, or else the one that finishes soonest. Where proven fleets
/// are preferred it is chosen as PreferredSearch chooses. It returns nothing when there is no layout.
[[nodiscard]] std::optional<Option> fleetForDeadline(const Job& job, const Scenario& scenario,
                                                     std::span<const Layout> layouts, const FleetRules& rules);

} // namespace inferplan

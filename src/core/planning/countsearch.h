#pragma once

#include "core/planning/assessment.h"

namespace inferplan {

constexpr DollarsPerHour anyPrice{1e15};

/// The counts that the user has fixed, spares included. The index is the PoolId.
using PinnedCounts = std::array<std::optional<int>, 2>;

/// Prices that differ only through rounding are equal.
[[nodiscard]] bool costsLess(DollarsPerHour a, DollarsPerHour b);

/// Returns the cheapest fleet that meets the target, costs at most `ceiling`, and has the machine types of `smallest`
/// and at least its counts.
[[nodiscard]] std::optional<Assessment> cheapestCounts(const Job& job, const Fleet& smallest,
                                                       const PinnedCounts& pinned, DollarsPerHour ceiling = anyPrice);

/// The same search, for a caller that needs only the number of the model's machines.
[[nodiscard]] std::optional<int> fewestServers(const Job& job, const Fleet& smallest, const PinnedCounts& pinned,
                                               DollarsPerHour ceiling);

} // namespace inferplan

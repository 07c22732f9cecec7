#pragma once

#include "cli/command.h"
#include "core/scenario/scenario.h"

namespace inferplan {

// The flags that `queue` shares with the commands that take a scenario.

[[nodiscard]] std::vector<Flag> arrivalFlags();
void applyArrivalFlags(const Arguments& arguments, ArrivalPattern& pattern);
/// From --rate, or from --cameras at the pattern's frame rate.
[[nodiscard]] std::optional<PerSecond> rateFrom(const Arguments& arguments, const ArrivalPattern& pattern);

[[nodiscard]] std::vector<Flag> batchingFlags();
void applyBatchingFlags(const Arguments& arguments, Batching& batching);

} // namespace inferplan

#pragma once

#include "core/queueing/queue.h"

namespace inferplan {

/// The exact solution of a stable M/D/c queue: Poisson arrivals at workers that take one item at a time, in a constant
/// time. Empty when solving would take more than `maxWork` multiply-adds.
[[nodiscard]] std::optional<QueueResult> solveUnbatched(Seconds time, int workers, PerSecond rate, double maxWork);

} // namespace inferplan

#pragma once

#include "core/network/steadystate.h"

namespace inferplan {

/// Solves a lone queue under Poisson arrivals exactly when that takes at most `maxExactWork` multiply-adds, and
/// simulates anything else.
[[nodiscard]] QueueResult solveSystem(const QueueSystem& system, const RunPlan& run, double maxExactWork,
                                      const std::stop_token& stop);

/// The best answer for one queue: exact where that applies, and otherwise simulated until `percentile` (0 to 1) is
/// known to about 1 %. Throws Cancelled once `stop` is triggered.
[[nodiscard]] QueueResult solveQueue(const QueueSpec& spec, PerSecond rate, const ArrivalPattern& pattern = {},
                                     double percentile = 0.99, const std::stop_token& stop = {});

/// A simulation of a given length.
[[nodiscard]] QueueResult simulateQueue(const QueueSpec& spec, PerSecond rate, std::uint64_t requests,
                                        const ArrivalPattern& pattern = {}, double percentile = 0.99);

} // namespace inferplan

#pragma once

#include "io/benchmarks/benchmark.h"

#include <span>

namespace inferplan {

// Most benchmarks state a fact twice. These functions compare the two statements, whatever the format. Where they
// disagree, the one that is known to be right is used, and a note says what was found. A setup's device must already
// have the catalog's name.

/// Turns FP32 into the narrower format that the runtime used in its place, on a device that has that format.
void checkPrecision(TimedBatch& timed, const Catalog& catalog, std::vector<std::string>& notes);

/// Compares the cores with the streams' share of the threads, and with the cores that the machine has.
void checkCores(TimedBatch& timed, const Catalog& catalog, std::vector<std::string>& notes);

/// Compares the times of one curve with their throughputs, and the batches with those that the figures imply.
void checkThroughputs(std::span<TimedBatch> curve, std::optional<Side> side, std::vector<std::string>& notes);

} // namespace inferplan

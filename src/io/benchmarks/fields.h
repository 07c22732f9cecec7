#pragma once

#include "io/benchmarks/benchmark.h"

namespace inferplan {

// The pieces that several benchmark formats share.

/// The number that follows the first `label`.
[[nodiscard]] std::optional<double> numberAfter(std::string_view text, std::string_view label);
/// The same for a count from 1 up.
[[nodiscard]] std::optional<int> countAfter(std::string_view text, std::string_view label);

/// The sizes at the start of "4x3x224x224", "[4,3,224,224]" or "4 3 224 224". Empty unless all are positive.
[[nodiscard]] std::vector<int> leadingShape(std::string_view text);
/// The same for a shape that someone typed, with nothing after it.
[[nodiscard]] std::vector<int> shapeIn(std::string_view text);
[[nodiscard]] std::string shapeText(const std::vector<int>& shape);

/// A batch that was worked out from other figures, as the nearest size that the planner takes.
[[nodiscard]] int nearestBatch(double items);
[[nodiscard]] bool isBatchTime(Seconds time);
/// Refuses a file with more timings than any benchmark has.
void addMeasurement(Benchmark& benchmark, TimedBatch measurement, const Source& source);

/// From any usual spelling, such as "FP16", "half" or "float16".
[[nodiscard]] std::optional<Precision> precisionIn(std::string_view text);
[[nodiscard]] std::optional<Runtime> runtimeIn(std::string_view text);

} // namespace inferplan

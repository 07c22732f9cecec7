#include "core/text/text.h"
#include "io/benchmarks/fields.h"
#include "io/table/numbers.h"

namespace inferplan {
namespace {

bool isAverageLine(std::string_view line) {
    return line.starts_with("Average inference time cost") || line.starts_with("Average time cost");
}

/// The lines after the average, whose times are in seconds although the average is in milliseconds.
void readAfterAverage(std::string_view line, std::optional<double> runs, TimedBatch& measurement) {
    if (line.starts_with("P99 Latency")) {
        if (const std::optional<double> p99 = numberAfter(line, mentions(line, ":") ? ":" : " is "))
            measurement.p99 = Seconds{*p99};
    }
    const std::optional<double> value = numberAfter(line, ":");
    if ((line.starts_with("Total inference run time") || line.starts_with("Total run time")) && runs && value > 0.0)
        measurement.batchRate = *runs / Seconds{*value};
    if (line.starts_with("Number of inferences per second") && value)
        measurement.batchRate = PerSecond{*value};
}

} // namespace

bool isOnnxRuntimeLog(std::string_view text) {
    return mentions(text, "Average inference time cost") || mentions(text, "Average time cost") ||
           mentions(text, "Session creation time cost");
}

Benchmark readOnnxRuntimeLog(const Source& source) {
    Benchmark benchmark;
    std::optional<int> threads;
    std::optional<double> runs;
    const std::string log = plainOutput(source.text);
    for (std::string_view text = log; !text.empty();) {
        const std::string_view line = withoutBlanks(takeLine(text));
        const std::optional<double> value = numberAfter(line, ":");
        if (mentions(line, "intra_op_num_threads to")) {
            threads = countAfter(line, "intra_op_num_threads to");
        } else if (line.starts_with("Total inference requests") || line.starts_with("Total iterations")) {
            runs = value;
        } else if (isAverageLine(line) && value) {
            TimedBatch measurement{.time = milliseconds(*value), .throughput = Throughput::Unclear, .likelyBatch = 1};
            measurement.setup = {.cores = threads, .runtime = Runtime::OnnxRuntime, .includesTransfers = true};
            addMeasurement(benchmark, std::move(measurement), source);
            threads.reset();
        } else if (!benchmark.measurements.empty()) {
            readAfterAverage(line, runs, benchmark.measurements.back());
        }
    }
    if (benchmark.measurements.empty())
        source.refuse(phrase("This onnxruntime_perf_test log has no average inference time. Run it to the end."));
    return benchmark;
}

} // namespace inferplan

#include "core/text/strings.h"
#include "i18n/phrase.h"
#include "io/benchmarks/fields.h"
#include "io/benchmarks/logsection.h"

namespace inferplan {
namespace {

/// The average is in milliseconds, and every other time is in seconds.
TimedBatch onnxRuntimeMeasurementOf(const LogSection& run, double averageMs) {
    TimedBatch measurement{.time = milliseconds(averageMs), .throughput = Throughput::Unclear, .likelyBatch = 1};
    measurement.setup = {.cores = countAfter(run.lineWith("intra_op_num_threads to"), "threads to"),
                         .runtime = Runtime::OnnxRuntime,
                         .includesTransfers = true};
    if (const std::optional<double> p99 = run.number({"P99 Latency:", "P99 Latency is"}))
        measurement.p99 = Seconds{*p99};
    const std::optional<double> runs = run.number({"Total inference requests:", "Total iterations:"});
    const std::optional<double> wall = run.number({"Total inference run time:", "Total run time:"});
    if (const std::optional<double> rate = run.number({"Number of inferences per second:"}))
        measurement.batchRate = PerSecond{*rate};
    else if (runs && wall > 0.0)
        measurement.batchRate = *runs / Seconds{*wall};
    return measurement;
}

} // namespace

bool isOnnxRuntimeLog(std::string_view text) {
    return mentions(text, "Average inference time cost") || mentions(text, "Average time cost") ||
           mentions(text, "Session creation time cost");
}

Benchmark readOnnxRuntimeLog(const Source& source) {
    Benchmark benchmark;
    const auto opensRun = [hasAverage = false](std::string_view line) mutable {
        const bool isAverage = hasLabel(line, {"Average inference time cost", "Average time cost"});
        const bool opens = hasAverage && (isAverage || mentions(line, "intra_op_num_threads to") ||
                                          hasLabel(line, {"Total inference requests", "Total iterations"}));
        hasAverage = isAverage || (hasAverage && !opens);
        return opens;
    };
    for (const LogSection& run : logSections(source.text, opensRun)) {
        if (const auto averageMs = numberAfter(run.after({"Average inference time cost", "Average time cost"}), ":"))
            addMeasurement(benchmark, onnxRuntimeMeasurementOf(run, *averageMs), source);
    }
    if (benchmark.measurements.empty())
        source.refuse(phrase("This onnxruntime_perf_test log has no average inference time. Run it to the end."));
    return benchmark;
}

} // namespace inferplan

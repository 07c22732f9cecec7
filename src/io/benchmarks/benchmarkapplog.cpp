#include "core/text/strings.h"
#include "i18n/phrase.h"
#include "io/benchmarks/fields.h"
#include "io/benchmarks/logsection.h"

#include <algorithm>
#include <utility>

namespace inferplan {
namespace {

/// A model that is reshaped lists its inputs twice, and the later list is what ran.
std::vector<int> inputShapeOf(const LogSection& run) {
    const LogSection inputs = run.below({"Model inputs:", "Network inputs:"});
    if (const std::string_view first = inputs.lineWith("/ ["); !first.empty())
        return leadingShape(first.substr(first.rfind('[')));
    return leadingShape(textAfter(run.after({"Network input "}), "):").value_or(""));
}

void readStreams(const LogSection& run, TimedBatch& measurement, Benchmark& benchmark) {
    const std::string_view start = run.lineWith(" inference requests");
    const int requests = countAfter(start, ",").value_or(1);
    const int allStreams = run.count({"NUM_STREAMS:"}).value_or(countAfter(start, "using").value_or(requests));
    const int streams = std::min(allStreams, requests);
    if (requests > streams) {
        measurement.time = measurement.time * streams / requests;
        benchmark.note(phrase("{} requests took turns on {} streams, so their waiting is taken out of the latency.",
                              requests, streams));
    }
    if (streams > 1)
        benchmark.note(
            phrase("{} streams shared the machine. The time is that of one, on its share of the cores.", streams));
    measurement.workers = streams;
    if (const std::optional<int> threads = run.count({"INFERENCE_NUM_THREADS:"})) {
        const bool hyperThreading = hasLabel(run.after({"ENABLE_HYPER_THREADING:"}), {"True", "YES"}) && *threads > 1;
        measurement.coreShare = *threads / (hyperThreading ? 2.0 : 1.0) / allStreams;
        measurement.setup.cores = std::max(1, static_cast<int>(*measurement.coreShare));
    }
}

TimedBatch appMeasurementOf(const LogSection& run, Seconds latency, PerSecond fps) {
    TimedBatch measurement{.setup = {.side = Side::Cpu, .runtime = Runtime::OpenVino},
                           .batch = countAfter(run.lineWith(" batch size:"), " batch size:"),
                           .time = latency,
                           .itemRate = fps,
                           .throughput = Throughput::Unclear};
    const std::vector<int> shape = inputShapeOf(run);
    if (!shape.empty() && shape.front() == measurement.batch.value_or(shape.front())) {
        measurement.batch = shape.front();
        measurement.setup.inputShape.assign(shape.begin() + 1, shape.end());
    }
    if (const std::optional<double> durationMs = run.number({"Duration:"}); durationMs && run.count({"Count:"}))
        measurement.impliedBatch = nearestBatch(fps * milliseconds(*durationMs) / *run.count({"Count:"}));
    // The hint never shows an INT8 model, so it settles only what an FP32 model ran in.
    if (const auto hint = precisionIn(run.after({"INFERENCE_PRECISION_HINT:"})); hint != Precision::Fp32)
        measurement.runsFp32As = hint;
    return measurement;
}

} // namespace

bool isBenchmarkAppLog(std::string_view text) {
    return mentions(text, "[Step 1/11]") || mentions(text, "Dumping statistics report") ||
           (mentions(text, " iterations") && mentions(text, "Throughput:") && mentions(text, " FPS"));
}

Benchmark readBenchmarkAppLog(const Source& source) {
    Benchmark benchmark;
    const auto opensRun = [ended = false](std::string_view line) mutable {
        return std::exchange(ended, line.starts_with("Throughput:")) || line.starts_with("Parsing and validating");
    };
    for (const LogSection& run : logSections(source.text, opensRun)) {
        const std::optional<double> fps = run.number({"Throughput:"});
        const std::optional<double> latencyMs = run.number({"Average:", "AVG:", "Median:", "Latency:"});
        if (!fps || !latencyMs)
            continue;
        const std::string_view devices = run.after({"Execution Devices:", "EXECUTION_DEVICES:"});
        if (!devices.empty() && !mentions(devices, "CPU"))
            source.refuse(phrase("This benchmark_app run was not on a CPU. Run it again with -d CPU."));
        TimedBatch measurement = appMeasurementOf(run, milliseconds(*latencyMs), {*fps});
        readStreams(run, measurement, benchmark);
        addMeasurement(benchmark, std::move(measurement), source);
    }
    if (benchmark.measurements.empty()) {
        source.refuse(phrase("This benchmark_app log has no latency. Run it to the end on one device: "
                             "benchmark_app -m MODEL -d CPU -hint latency -b BATCH"));
    }
    return benchmark;
}

} // namespace inferplan

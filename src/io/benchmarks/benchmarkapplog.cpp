#include "core/text/text.h"
#include "io/benchmarks/fields.h"
#include "io/table/numbers.h"

#include <algorithm>

namespace inferplan {
namespace {

struct BenchmarkAppRun {
    std::optional<int> batch;
    std::vector<int> shape;
    std::optional<int> requests;
    std::optional<int> streams;
    std::optional<int> threads;
    bool hyperThreading = false;
    std::optional<Precision> precisionHint;
    bool onGpu = false;
    bool inInputs = false; ///< The line before was the heading of the model's inputs.
    std::optional<double> executions;
    std::optional<double> durationMs;
    std::optional<double> medianMs;
    std::optional<double> averageMs;
};

void readAppSetting(std::string_view line, BenchmarkAppRun& run) {
    if (run.inInputs && mentions(line, "/ ["))
        run.shape = leadingShape(line.substr(line.rfind('[')));
    else if (line.starts_with("Network input") && mentions(line, "):") && run.shape.empty())
        run.shape = leadingShape(*textAfter(line, "):"));
    run.inInputs = line == "Model inputs:" || line == "Network inputs:";

    if (mentions(line, " batch size:"))
        run.batch = countAfter(line, " batch size:");
    if (line.starts_with("NUM_STREAMS:"))
        run.streams = countAfter(line, ":");
    if (line.starts_with("INFERENCE_NUM_THREADS:"))
        run.threads = countAfter(line, ":");
    if (line.starts_with("ENABLE_HYPER_THREADING:"))
        run.hyperThreading = mentions(line, "True") || mentions(line, "YES");
    if (line.starts_with("INFERENCE_PRECISION_HINT:"))
        run.precisionHint = precisionIn(line);
    if (line.starts_with("EXECUTION_DEVICES:") || line.starts_with("Execution Devices:"))
        run.onGpu = !mentions(line, "CPU");
    if (mentions(line, " inference requests")) {
        run.requests = countAfter(line, ",");
        run.streams = run.streams ? run.streams : countAfter(line, "using");
    }
}

void readAppLatency(std::string_view line, BenchmarkAppRun& run) {
    if (line.starts_with("Count:"))
        run.executions = numberAfter(line, ":");
    if (line.starts_with("Duration:"))
        run.durationMs = numberAfter(line, ":");
    if (line.starts_with("Median:") || line.starts_with("Latency:"))
        run.medianMs = numberAfter(line, ":");
    if (line.starts_with("Average:") || line.starts_with("AVG:"))
        run.averageMs = numberAfter(line, ":");
}

TimedBatch measurementOf(const BenchmarkAppRun& run, PerSecond fps, Benchmark& benchmark) {
    TimedBatch measurement{.batch = run.batch, .itemRate = fps, .throughput = Throughput::Unclear};
    measurement.setup = {.side = Side::Cpu, .runtime = Runtime::OpenVino};
    if (!run.shape.empty() && run.shape.front() == run.batch.value_or(run.shape.front())) {
        measurement.batch = run.shape.front();
        measurement.setup.inputShape.assign(run.shape.begin() + 1, run.shape.end());
    }
    measurement.time = milliseconds(run.averageMs ? *run.averageMs : *run.medianMs);
    if (run.executions > 0.0 && run.durationMs)
        measurement.impliedBatch = nearestBatch(fps * milliseconds(*run.durationMs) / *run.executions);
    // The hint never shows an INT8 model, so it settles only what an FP32 model ran in.
    if (run.precisionHint != Precision::Fp32)
        measurement.runsFp32As = run.precisionHint;

    const int requests = run.requests.value_or(1);
    const int streams = std::min(run.streams.value_or(requests), requests);
    if (requests > streams) {
        measurement.time = measurement.time * streams / requests;
        benchmark.note(phrase("{} requests took turns on {} streams, so their waiting is taken out of the latency.",
                              requests, streams));
    }
    if (streams > 1)
        benchmark.note(
            phrase("{} streams shared the machine. The time is that of one, on its share of the cores.", streams));
    measurement.workers = streams;
    if (run.threads) {
        const double threadsPerCore = run.hyperThreading && *run.threads > 1 ? 2 : 1;
        measurement.coreShare = *run.threads / threadsPerCore / run.streams.value_or(streams);
        measurement.setup.cores = std::max(1, static_cast<int>(*measurement.coreShare));
    }
    return measurement;
}

} // namespace

bool isBenchmarkAppLog(std::string_view text) {
    return mentions(text, "[Step 1/11]") || mentions(text, "Dumping statistics report") ||
           (mentions(text, " iterations") && mentions(text, "Throughput:") && mentions(text, " FPS"));
}

Benchmark readBenchmarkAppLog(const Source& source) {
    Benchmark benchmark;
    BenchmarkAppRun run;
    const std::string log = plainOutput(source.text);
    for (std::string_view text = log; !text.empty();) {
        std::string_view line = withoutBlanks(takeLine(text));
        line = textAfter(line, "[ INFO ]").value_or(line);
        if (line.starts_with("[Step 1/11]"))
            run = {};
        readAppSetting(line, run);
        readAppLatency(line, run);
        const std::optional<double> fps = line.starts_with("Throughput:") ? numberAfter(line, ":") : std::nullopt;
        if (!fps || (!run.averageMs && !run.medianMs))
            continue;
        if (run.onGpu)
            source.refuse(phrase("This benchmark_app run was not on a CPU. Run it again with -d CPU."));
        addMeasurement(benchmark, measurementOf(run, {*fps}, benchmark), source);
        run = {};
    }
    if (benchmark.measurements.empty()) {
        source.refuse(phrase("This benchmark_app log has no latency. Run it to the end on one device: "
                             "benchmark_app -m MODEL -d CPU -hint latency -b BATCH"));
    }
    return benchmark;
}

} // namespace inferplan

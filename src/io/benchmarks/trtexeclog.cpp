#include "core/text/text.h"
#include "io/benchmarks/fields.h"
#include "io/table/numbers.h"

#include <filesystem>
#include <map>

namespace inferplan {
namespace {

struct TrtexecRun {
    std::string_view command;
    std::string_view device;
    std::string_view precision;
    std::string_view heading; ///< Version 7 puts its figures below headings.
    std::vector<int> bindingShape;
    std::vector<int> statedShape;
    std::optional<int> implicitBatch;
    bool explicitBatch = false;
    int streams = 1;
    bool copiesData = true;
    bool usesGraphs = false;
    std::optional<double> qps;
    std::optional<double> wallSeconds;
    std::optional<double> computeSeconds; ///< The sum over all executions.
    std::optional<Seconds> latency;
    std::optional<Seconds> compute;
    std::optional<Seconds> p99;
    bool failed = false;
};

/// Without "[date] [I]". Verbose lines repeat the labels, so they come back empty.
std::string_view withoutLogPrefix(std::string_view line) {
    line = withoutBlanks(line);
    while (line.starts_with('[') && mentions(line, "]")) {
        if (line.starts_with("[V]"))
            return {};
        line = *textAfter(line, "]");
    }
    return line;
}

std::optional<Seconds> millisecondsAfter(std::string_view line, std::string_view label) {
    const std::optional<double> value = numberAfter(line, label);
    return value ? std::optional(milliseconds(*value)) : std::nullopt;
}

std::string_view optionValue(std::string_view command, std::string_view option) {
    const std::string_view rest = textAfter(command, option).value_or("");
    return rest.substr(0, rest.find(' '));
}

void readSetting(std::string_view line, TrtexecRun& run) {
    if (line.starts_with("Selected Device:")) {
        run.device = *textAfter(line, ":");
    } else if (line.starts_with("Precision:")) {
        run.precision = *textAfter(line, ":");
    } else if (line.starts_with("Batch:")) {
        run.implicitBatch = countAfter(line, ":");
        run.explicitBatch = !run.implicitBatch;
    } else if (line.starts_with("Streams:") || line.starts_with("Inference Streams:")) {
        run.streams = countAfter(line, ":").value_or(1);
    } else if (line.starts_with("Data transfers:")) {
        run.copiesData = !mentions(line, "Disabled");
    } else if (line.starts_with("CUDA Graph:")) {
        run.usesGraphs = mentions(line, "Enabled");
    } else if (line.starts_with("Input inference shape") && run.statedShape.empty()) {
        run.statedShape = leadingShape(textAfter(line, "=").value_or(""));
    } else if ((line.starts_with("Input binding") || line.starts_with("Created input binding")) &&
               run.bindingShape.empty()) {
        run.bindingShape = leadingShape(textAfter(line, "with dimensions").value_or(""));
    }
}

void readFigure(std::string_view line, TrtexecRun& run) {
    if (line.starts_with("Throughput:") || line.starts_with("throughput:")) {
        run.qps = numberAfter(line, ":");
    } else if (line.starts_with("Total Host Walltime:") || line.starts_with("walltime:")) {
        run.wallSeconds = numberAfter(line, ":");
    } else if (line.starts_with("Total GPU Compute Time:") || line.starts_with("total compute time:")) {
        run.computeSeconds = numberAfter(line, ":");
    } else if (line.starts_with("Latency: min")) {
        run.latency = millisecondsAfter(line, "mean =");
        run.p99 = millisecondsAfter(line, "percentile(99%) =");
    } else if (line.starts_with("GPU Compute Time: min")) {
        run.compute = millisecondsAfter(line, "mean =");
    } else if (equalsIgnoringCase(line, "Host Latency") || line == "GPU Compute" || line == "Enqueue Time") {
        run.heading = line;
    } else if (line.starts_with("mean:") && run.heading == "GPU Compute") {
        run.compute = millisecondsAfter(line, ":");
    } else if (line.starts_with("mean:") && run.heading.starts_with("Host")) {
        run.latency = millisecondsAfter(line, ":");
    } else if (line.starts_with("percentile:") && run.heading.starts_with("Host") && mentions(line, "at 99%")) {
        run.p99 = millisecondsAfter(line, ":");
    }
}

/// Pasted logs often lack the && lines, so a second summary starts a new run too.
bool startsRun(std::string_view line, const TrtexecRun& last) {
    const bool opensSummary =
        line.starts_with("Throughput:") || line.starts_with("Latency: min") || equalsIgnoringCase(line, "Host Latency");
    return line.starts_with("&&&& RUNNING") ||
           (last.latency && (opensSummary || line.starts_with("=== Model Options") || mentions(line, "trtexec --")) &&
            !line.starts_with("&&&&"));
}

std::vector<TrtexecRun> trtexecRunsIn(std::string_view text) {
    std::vector<TrtexecRun> runs(1);
    while (!text.empty()) {
        const std::string_view line = withoutLogPrefix(takeLine(text));
        if (startsRun(line, runs.back()) && (runs.back().latency || !runs.back().command.empty()))
            runs.emplace_back();
        TrtexecRun& run = runs.back();
        if (line.starts_with("&&&&") || mentions(line, "trtexec --"))
            run.command = line;
        run.failed = run.failed || line.starts_with("&&&& FAILED");
        readSetting(line, run);
        readFigure(line, run);
    }
    return runs;
}

std::vector<int> shapeThatRan(const TrtexecRun& run) {
    if (!run.bindingShape.empty())
        return run.bindingShape;
    if (!run.statedShape.empty())
        return run.statedShape;
    const std::string_view shapes =
        optionValue(run.command, mentions(run.command, "--shapes=") ? "--shapes=" : "--optShapes=");
    const std::string_view firstInput = shapes.substr(0, shapes.find(','));
    return leadingShape(firstInput.substr(firstInput.rfind(':') + 1));
}

bool isVersion11OrLater(const TrtexecRun& run) {
    return countAfter(run.command, "[TensorRT v") >= 110'000;
}

/// Such an engine computes in the types of the model file, which the log does not name. From version 11 all are.
bool isStronglyTyped(const TrtexecRun& run) {
    return mentions(run.precision, "Strongly") || mentions(run.command, "--stronglyTyped") || isVersion11OrLater(run);
}

/// An engine that was built earlier does not say what it was built with.
std::optional<Precision> precisionOf(const TrtexecRun& run) {
    if (isStronglyTyped(run))
        return std::nullopt;
    std::string allowed(mentions(run.command, "--loadEngine") ? "" : run.precision);
    for (const std::string_view flag : {"--fp16", "--bf16", "--fp8", "--int8"}) {
        if (mentions(run.command, flag))
            allowed.append(" ").append(flag);
    }
    return mentions(run.command, "--best") ? Precision::Int8 : precisionIn(allowed);
}

std::string modelOf(const TrtexecRun& run) {
    for (const std::string_view option : {"--onnx=", "--deploy=", "--uff=", "--loadEngine="}) {
        if (const std::string_view path = optionValue(run.command, option); !path.empty())
            return std::filesystem::path(path.substr(path.find_last_of("/\\") + 1)).stem().string();
    }
    return {};
}

/// The totals always count executions. The qps counts items instead where the old --batch was given, which a pasted
/// summary does not show, so it is trusted only where the totals or the engine's shapes bear it out.
void readRates(const TrtexecRun& run, std::optional<int> flaggedBatch, TimedBatch& measurement) {
    std::optional<PerSecond> executions;
    if (run.wallSeconds > 0.0 && run.computeSeconds > 0.0 && run.compute > Seconds{})
        executions = *run.computeSeconds / *run.wallSeconds / *run.compute;
    const PerSecond qps{run.qps.value_or(0)};
    const int itemsPerQuery = executions ? nearestBatch(qps / *executions) : flaggedBatch.value_or(1);
    const bool countsBatches = qps > PerSecond{} && itemsPerQuery == 1;
    if (qps > PerSecond{} && flaggedBatch && flaggedBatch == measurement.batch)
        measurement.itemRate = qps;
    else
        measurement.batchRate = countsBatches ? qps : executions;
    if (itemsPerQuery > 1 && !flaggedBatch)
        measurement.impliedBatch = itemsPerQuery;
    if (!executions && !measurement.batch)
        measurement.throughput = Throughput::Unclear;
}

TimedBatch measurementOf(const TrtexecRun& run) {
    TimedBatch measurement{.time = *run.latency, .computeTime = run.compute, .p99 = run.p99};
    measurement.setup = {.model = modelOf(run),
                         .inputShape = shapeThatRan(run),
                         .device = std::string(run.device),
                         .side = Side::Gpu,
                         .precision = precisionOf(run),
                         .runtime = Runtime::TensorRt,
                         .includesTransfers = run.copiesData && run.compute != run.latency};
    const bool showsBuild = !mentions(run.command, "--loadEngine") && (!run.command.empty() || !run.precision.empty());
    if (showsBuild && !mentions(run.command, "--noTF32"))
        measurement.runsFp32As = Precision::Tf32;
    std::vector<int>& shape = measurement.setup.inputShape;
    // --batch means nothing to an engine with an explicit batch, though old versions still multiply the qps by it.
    const std::optional<int> flagged = run.implicitBatch ? run.implicitBatch : countAfter(run.command, "--batch=");
    const bool hasBatchAxis = run.explicitBatch || !flagged || mentions(run.command, "--onnx=") ||
                              mentions(run.command, "hapes=") || shape.size() >= 4;
    if (!hasBatchAxis) {
        measurement.batch = flagged;
    } else if (!shape.empty()) {
        measurement.batch = shape.front();
        shape.erase(shape.begin());
    }
    readRates(run, flagged, measurement);
    return measurement;
}

void noteSettings(const TrtexecRun& run, Benchmark& benchmark) {
    if (run.streams > 1 || countAfter(run.command, "treams=") > 1)
        benchmark.note(phrase("Several streams ran at once, which lengthens each batch. Measure again with one."));
    if (isStronglyTyped(run))
        benchmark.note(phrase("The engine is strongly typed, so it ran in the precision of the model file."));
    if (run.usesGraphs || mentions(run.command, "--useCudaGraph") ||
        (isVersion11OrLater(run) && !mentions(run.command, "--noCudaGraph"))) {
        benchmark.note(phrase("The run used CUDA graphs, which shorten small batches. Triton uses them only where its "
                              "configuration turns them on."));
    }
}

/// A sweep often builds one engine for each batch. Their names differ, but they never time the same batch twice.
void joinEnginesOfOneSweep(std::vector<TimedBatch>& measurements) {
    std::map<std::pair<std::optional<int>, std::optional<Precision>>, std::string> models;
    for (const TimedBatch& measurement : measurements) {
        const auto entry =
            models.emplace(std::pair(measurement.batch, measurement.setup.precision), measurement.setup.model).first;
        if (entry->second != measurement.setup.model)
            return;
    }
    for (TimedBatch& measurement : measurements)
        measurement.setup.model = measurements.front().setup.model;
}

} // namespace

bool isTrtexecLog(std::string_view text) {
    return mentions(text, "TensorRT.trtexec") || mentions(text, "=== Performance summary ===") ||
           mentions(text, "Latency: min =") || (mentions(text, "GPU Compute") && mentions(text, " qps"));
}

Benchmark readTrtexecLog(const Source& source) {
    Benchmark benchmark;
    bool anyFailed = false;
    const std::string log = plainOutput(source.text);
    for (const TrtexecRun& run : trtexecRunsIn(log)) {
        anyFailed = anyFailed || run.failed;
        if (run.failed || !run.latency) {
            benchmark.note(phrase("Runs that failed or have no performance summary are left out."));
            continue;
        }
        noteSettings(run, benchmark);
        addMeasurement(benchmark, measurementOf(run), source);
    }
    if (benchmark.measurements.empty()) {
        source.refuse(anyFailed ? phrase("This trtexec run failed, so it has no timings.")
                                : phrase("This trtexec log has no performance summary. Run trtexec to the end without "
                                         "--skipInference, and without --dumpProfile or with --separateProfileRun."));
    }
    joinEnginesOfOneSweep(benchmark.measurements);
    return benchmark;
}

} // namespace inferplan

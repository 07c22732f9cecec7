#include "core/text/strings.h"
#include "i18n/phrase.h"
#include "io/benchmarks/fields.h"
#include "io/benchmarks/logsection.h"

#include <filesystem>
#include <map>

namespace inferplan {
namespace {

/// Pasted logs often lack the && lines, so a second summary starts a new run too.
std::vector<LogSection> trtexecRunsIn(std::string_view text) {
    return logSections(text, [hasSummary = false](std::string_view line) mutable {
        const bool isLatency = hasLabel(line, {"Latency: min", "Host Latency", "Host latency"});
        const bool comesOnce = isLatency || hasLabel(line, {"Throughput:", "=== Model Options"}) ||
                               (mentions(line, "trtexec --") && !line.starts_with("&&&&"));
        const bool opens = line.starts_with("&&&& RUNNING") || (hasSummary && comesOnce);
        hasSummary = isLatency || (hasSummary && !opens);
        return opens;
    });
}

std::string_view commandOf(const LogSection& run) {
    const std::string_view echoed = run.after({"&&&&"});
    return echoed.empty() ? run.lineWith("trtexec --") : echoed;
}

std::optional<Seconds> inSeconds(std::optional<double> ms) {
    return ms ? std::optional(milliseconds(*ms)) : std::nullopt;
}

/// Version 7 puts its figures below headings, and later versions put them on one line.
std::optional<Seconds> meanTime(const LogSection& run, std::string_view label, LogSection::Labels heading) {
    const std::optional<double> mean = numberAfter(run.after({label}), "mean =");
    return inSeconds(mean ? mean : run.below(heading).number({"mean:"}));
}

std::optional<Seconds> p99Latency(const LogSection& run) {
    const LogSection host = run.below({"Host Latency", "Host latency"});
    return inSeconds(mentions(host.after({"percentile:"}), "at 99%")
                         ? host.number({"percentile:"})
                         : numberAfter(run.after({"Latency: min"}), "percentile(99%) ="));
}

std::string_view optionValue(std::string_view command, std::string_view option) {
    const std::string_view rest = textAfter(command, option).value_or("");
    return rest.substr(0, rest.find(' '));
}

std::vector<int> shapeThatRan(const LogSection& run) {
    for (const auto stated : {textAfter(run.after({"Input binding", "Created input binding"}), "with dimensions"),
                              textAfter(run.after({"Input inference shape"}), "=")}) {
        if (std::vector<int> shape = leadingShape(stated.value_or("")); !shape.empty())
            return shape;
    }
    const std::string_view command = commandOf(run);
    const std::string_view shapes = optionValue(command, mentions(command, "--shapes=") ? "--shapes=" : "--optShapes=");
    const std::string_view firstInput = shapes.substr(0, shapes.find(','));
    return leadingShape(firstInput.substr(firstInput.rfind(':') + 1));
}

bool isVersion11OrLater(const LogSection& run) {
    return countAfter(commandOf(run), "[TensorRT v") >= 110'000;
}

/// Such an engine computes in the types of the model file, which the log does not name. From version 11 all are.
bool isStronglyTyped(const LogSection& run) {
    return mentions(run.after({"Precision:"}), "Strongly") || mentions(commandOf(run), "--stronglyTyped") ||
           isVersion11OrLater(run);
}

/// An engine that was built earlier does not say what it was built with.
std::optional<Precision> precisionOf(const LogSection& run) {
    if (isStronglyTyped(run))
        return std::nullopt;
    std::string allowed(mentions(commandOf(run), "--loadEngine") ? "" : run.after({"Precision:"}));
    for (const std::string_view flag : {"--fp16", "--bf16", "--fp8", "--int8"}) {
        if (mentions(commandOf(run), flag))
            allowed.append(" ").append(flag);
    }
    return mentions(commandOf(run), "--best") ? Precision::Int8 : precisionIn(allowed);
}

std::string modelOf(const LogSection& run) {
    for (const std::string_view option : {"--onnx=", "--deploy=", "--uff=", "--loadEngine="}) {
        if (const std::string_view path = optionValue(commandOf(run), option); !path.empty())
            return std::filesystem::path(path.substr(path.find_last_of("/\\") + 1)).stem().string();
    }
    return {};
}

/// The totals always count executions. The qps counts items instead where the old --batch was given, which a pasted
/// summary does not show, so it is trusted only where the totals or the engine's shapes bear it out.
void readRates(const LogSection& run, std::optional<int> flaggedBatch, TimedBatch& measurement) {
    std::optional<PerSecond> executions;
    const std::optional<double> wall = run.number({"Total Host Walltime:", "walltime:"});
    const std::optional<double> busy = run.number({"Total GPU Compute Time:", "total compute time:"});
    if (wall > 0.0 && busy > 0.0 && measurement.computeTime > Seconds{})
        executions = *busy / *wall / *measurement.computeTime;
    const PerSecond qps{run.number({"Throughput:", "throughput:"}).value_or(0)};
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

TimedBatch measurementOf(const LogSection& run, Seconds latency) {
    const std::optional<Seconds> compute = meanTime(run, "GPU Compute Time: min", {"GPU Compute"});
    TimedBatch measurement{.time = latency, .computeTime = compute, .p99 = p99Latency(run)};
    measurement.setup = {.model = modelOf(run),
                         .inputShape = shapeThatRan(run),
                         .device = std::string(run.after({"Selected Device:"})),
                         .side = Side::Gpu,
                         .precision = precisionOf(run),
                         .runtime = Runtime::TensorRt,
                         .includesTransfers = run.after({"Data transfers:"}) != "Disabled" && compute != latency};
    const bool showsBuild =
        !mentions(commandOf(run), "--loadEngine") && (!commandOf(run).empty() || !run.after({"Precision:"}).empty());
    if (showsBuild && !mentions(commandOf(run), "--noTF32"))
        measurement.runsFp32As = Precision::Tf32;
    std::vector<int>& shape = measurement.setup.inputShape;
    const std::optional<int> stated = run.count({"Batch:"});
    // --batch means nothing to an engine with an explicit batch, though old versions still multiply the qps by it.
    const std::optional<int> flagged = stated ? stated : countAfter(commandOf(run), "--batch=");
    const bool hasBatchAxis = (!stated && !run.after({"Batch:"}).empty()) || !flagged ||
                              mentions(commandOf(run), "--onnx=") || mentions(commandOf(run), "hapes=") ||
                              shape.size() >= 4;
    if (!hasBatchAxis) {
        measurement.batch = flagged;
    } else if (!shape.empty()) {
        measurement.batch = shape.front();
        shape.erase(shape.begin());
    }
    readRates(run, flagged, measurement);
    return measurement;
}

void noteSettings(const LogSection& run, Benchmark& benchmark) {
    if (run.count({"Streams:", "Inference Streams:"}) > 1 || countAfter(commandOf(run), "treams=") > 1)
        benchmark.note(phrase("Several streams ran at once, which lengthens each batch. Measure again with one."));
    if (isStronglyTyped(run))
        benchmark.note(phrase("The engine is strongly typed, so it ran in the precision of the model file."));
    if (run.after({"CUDA Graph:"}) == "Enabled" || mentions(commandOf(run), "--useCudaGraph") ||
        (isVersion11OrLater(run) && !mentions(commandOf(run), "--noCudaGraph"))) {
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
    for (const LogSection& run : trtexecRunsIn(source.text)) {
        const bool failed = !run.lineWith("&&&& FAILED").empty();
        anyFailed = anyFailed || failed;
        const std::optional<Seconds> latency = meanTime(run, "Latency: min", {"Host Latency", "Host latency"});
        if (latency && !failed) {
            noteSettings(run, benchmark);
            addMeasurement(benchmark, measurementOf(run, *latency), source);
        } else if (!run.after({"&&&&", "=== Model Options", "Throughput:"}).empty()) {
            benchmark.note(phrase("Runs that failed or have no performance summary are left out."));
        }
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

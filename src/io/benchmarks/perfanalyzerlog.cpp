#include "core/text/strings.h"
#include "core/text/text.h"
#include "io/benchmarks/fields.h"
#include "io/benchmarks/logsection.h"

#include <cmath>
#include <map>

namespace inferplan {
namespace {

struct LoadPoint {
    double load = 0;
    double meanBatch = 0;   ///< It is 0 where neither the server's counts nor the request's size are known.
    bool isCounted = false; ///< Old versions count no executions, so their batch is taken to be the request's.
    bool ranAlone = false;
    TimedBatch measurement;

    /// How far the mean batch is from a whole number, as a share of it.
    double mixture() const { return isCounted ? std::abs(meanBatch - std::round(meanBatch)) / meanBatch : 0; }
};

std::optional<LoadPoint> loadPointOf(const LogSection& section, int requestBatch) {
    const std::string_view times = section.after({"Avg request latency:"});
    const std::optional<double> infer =
        numberAfter(times, mentions(times, "compute infer") ? "compute infer" : "compute");
    const std::optional<double> executions = section.number({"Execution count:"});
    const double inferences = section.number({"Inference count:"}).value_or(0);
    if (!infer || (executions && (*executions < 1 || inferences < *executions)))
        return std::nullopt;
    const double copies =
        numberAfter(times, "compute input").value_or(0) + numberAfter(times, "compute output").value_or(0);
    TimedBatch measurement{.setup = {.includesTransfers = true},
                           .time = microseconds(*infer) + microseconds(copies),
                           .computeTime = microseconds(*infer),
                           .throughput = Throughput::OfClient};
    if (const std::optional<double> rate = section.number({"Throughput:"}))
        measurement.itemRate = PerSecond{*rate};
    return LoadPoint{section.number({"Request concurrency:", "Request Rate:"}).value_or(0),
                     executions ? inferences / *executions : requestBatch, executions.has_value(),
                     section.count({"Request concurrency:"}) == 1, measurement};
}

std::vector<LoadPoint> loadPointsIn(std::string_view text) {
    const auto opensLoad = [](std::string_view line) {
        return hasLabel(line, {"Batch size:", "Request concurrency:", "Request Rate:"});
    };
    std::vector<LoadPoint> points;
    int requestBatch = 0;
    for (const LogSection& section : logSections(text, opensLoad)) {
        requestBatch = section.count({"Batch size:"}).value_or(requestBatch);
        if (const std::optional<LoadPoint> point = loadPointOf(section.above({"Composing models"}), requestBatch))
            points.push_back(*point);
    }
    return points;
}

/// A point that ran one size only is best. Among those the lightest load wins, as its instances competed least.
std::map<int, LoadPoint> bestOfEachBatch(const std::vector<LoadPoint>& points) {
    static constexpr double pure = 0.01;
    constexpr double usable = 0.1;
    const auto flaws = [](const LoadPoint& point) { return std::pair(std::max(point.mixture(), pure), point.load); };
    std::map<int, LoadPoint> best;
    for (const LoadPoint& point : points) {
        const auto batch = static_cast<int>(std::min(std::round(point.meanBatch), 1e9));
        if (point.mixture() <= usable && (!best.contains(batch) || flaws(point) < flaws(best[batch])))
            best[batch] = point;
    }
    return best;
}

} // namespace

bool isPerfAnalyzerLog(std::string_view text) {
    return mentions(text, "infer/sec") && mentions(text, "usec");
}

Benchmark readPerfAnalyzerLog(const Source& source) {
    const std::vector<LoadPoint> points = loadPointsIn(source.text);
    if (points.empty())
        source.refuse(withoutServerTimes());

    Benchmark benchmark;
    for (const auto& [batch, point] : bestOfEachBatch(points)) {
        benchmark.measurements.emplace_back(point.measurement).batch = batch > 0 ? std::optional(batch) : std::nullopt;
        if (!point.isCounted && !point.ranAlone)
            benchmark.note(requestsOverlapped());
    }
    if (benchmark.measurements.empty()) {
        source.refuse(phrase("The server mixed batch sizes at every load, so no time belongs to one size. Measure "
                             "again with --concurrency-range 1, once for each -b."));
    }
    benchmark.note(points.front().isCounted
                       ? phrase("Batch sizes are those that the server ran: its inferences over its executions. A "
                                "batch's time is its input, infer and output time, without queueing.")
                       : phrase("A batch's time is the server's compute time, without queueing and the network."));
    if (benchmark.measurements.size() < points.size()) {
        benchmark.note(
            phrase("{} of the {} loads are used: the lightest for each batch size, and none that mixed sizes.",
                   benchmark.measurements.size(), points.size()));
    }
    return benchmark;
}

} // namespace inferplan

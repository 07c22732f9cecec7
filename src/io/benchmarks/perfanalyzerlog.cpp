#include "core/text/text.h"
#include "io/benchmarks/fields.h"
#include "io/table/numbers.h"

#include <cmath>
#include <map>

namespace inferplan {
namespace {

struct LoadPoint {
    double load = 0;
    bool ranAlone = false;
    int requestBatch = 0; ///< The items in each request, or 0 where the settings were cut off.
    std::optional<double> throughput;
    std::optional<double> inferences;
    std::optional<double> executions;
    std::optional<Seconds> infer;
    Seconds copies;
    bool inComposingModels = false; ///< The lines from there on are of an ensemble's steps.

    /// Old versions print no executions. Their batch is taken to be the request's.
    double meanBatch() const { return executions ? *inferences / *executions : requestBatch; }
    /// How far the mean batch is from a whole number, as a share of it.
    double mixture() const { return executions ? std::abs(meanBatch() - std::round(meanBatch())) / meanBatch() : 0; }
};

void readServerLine(std::string_view line, LoadPoint& point) {
    point.inComposingModels = point.inComposingModels || line.starts_with("Composing models");
    if (point.inComposingModels)
        return;
    if (line.starts_with("Throughput:"))
        point.throughput = numberAfter(line, ":");
    if (line.starts_with("Inference count:"))
        point.inferences = numberAfter(line, ":");
    if (line.starts_with("Execution count:"))
        point.executions = numberAfter(line, ":");
    if (line.starts_with("Avg request latency:")) {
        if (const auto infer = numberAfter(line, mentions(line, "compute infer") ? "compute infer" : "compute"))
            point.infer = microseconds(*infer);
        point.copies = microseconds(numberAfter(line, "compute input").value_or(0) +
                                    numberAfter(line, "compute output").value_or(0));
    }
}

std::vector<LoadPoint> loadPointsIn(std::string_view text) {
    std::vector<LoadPoint> points;
    int requestBatch = 0;
    while (!text.empty()) {
        const std::string_view line = withoutBlanks(takeLine(text));
        if (line.starts_with("Batch size:")) {
            requestBatch = countAfter(line, ":").value_or(0);
        } else if (line.starts_with("Request concurrency:") ||
                   (line.starts_with("Request Rate:") && !mentions(line, ","))) {
            points.push_back({numberAfter(line, ":").value_or(0), countAfter(line, "concurrency:") == 1, requestBatch});
        } else if (points.empty() && (line.starts_with("Client:") || line.starts_with("Server:"))) {
            points.push_back({.requestBatch = requestBatch});
        } else if (!points.empty()) {
            readServerLine(line, points.back());
        }
    }
    std::erase_if(points, [](const LoadPoint& point) {
        return !point.infer ||
               (point.executions && (*point.executions < 1 || point.inferences.value_or(0) < *point.executions));
    });
    return points;
}

/// A point that ran one size only is best. Among those the lightest load wins, as its instances competed least.
std::map<int, LoadPoint> bestOfEachBatch(const std::vector<LoadPoint>& points) {
    static constexpr double pure = 0.01;
    constexpr double usable = 0.1;
    const auto flaws = [](const LoadPoint& point) { return std::pair(std::max(point.mixture(), pure), point.load); };
    std::map<int, LoadPoint> best;
    for (const LoadPoint& point : points) {
        const auto batch = static_cast<int>(std::min(std::round(point.meanBatch()), 1e9));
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
    const std::vector<LoadPoint> points = loadPointsIn(plainOutput(source.text));
    if (points.empty())
        source.refuse(withoutServerTimes());

    Benchmark benchmark;
    for (const auto& [batch, point] : bestOfEachBatch(points)) {
        TimedBatch& measurement = benchmark.measurements.emplace_back();
        measurement.setup.includesTransfers = true;
        measurement.batch = batch > 0 ? std::optional(batch) : std::nullopt;
        measurement.throughput = Throughput::OfClient;
        measurement.time = *point.infer + point.copies;
        measurement.computeTime = point.infer;
        if (point.throughput)
            measurement.itemRate = PerSecond{*point.throughput};
        if (!point.executions && !point.ranAlone)
            benchmark.note(requestsOverlapped());
    }
    if (benchmark.measurements.empty()) {
        source.refuse(phrase("The server mixed batch sizes at every load, so no time belongs to one size. Measure "
                             "again with --concurrency-range 1, once for each -b."));
    }
    benchmark.note(points.front().executions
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

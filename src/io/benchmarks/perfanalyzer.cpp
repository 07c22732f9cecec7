#include "core/text/strings.h"
#include "i18n/phrase.h"
#include "io/benchmarks/fields.h"
#include "io/benchmarks/logsection.h"
#include "io/benchmarks/setupcolumns.h"
#include "io/table/tablereader.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace inferplan {
namespace {

std::string withoutServerTimes() {
    return phrase("This perf_analyzer output has no compute times from the server, and the client's latency includes "
                  "queueing and the network. Measure against a Triton server that reports statistics, and keep the "
                  "whole output.");
}

std::string requestsOverlapped() {
    return phrase("Requests overlapped even at the lightest load, so the server may have joined them into larger "
                  "batches and the time may be too long. Measure again with --concurrency-range 1.");
}

struct LoadPoint {
    double load = 0;
    double meanBatch = 0;   ///< It is 0 where neither the server's counts nor the request's size are known.
    bool isCounted = false; ///< Old versions count no executions, so their batch is taken to be the request's.
    bool ranAlone = false;
    TimedBatch measurement;

    /// How far the mean batch is from a whole number, as a share of it.
    double mixture() const { return isCounted ? std::abs(meanBatch - std::round(meanBatch)) / meanBatch : 0; }
};

void takeServerTimes(TimedBatch& timed, Seconds infer, Seconds copies, std::optional<double> itemsPerSecond) {
    timed.setup.includesTransfers = true;
    timed.time = infer + copies;
    timed.computeTime = infer;
    timed.itemRate = itemsPerSecond ? std::optional(PerSecond{*itemsPerSecond}) : std::nullopt;
    timed.throughput = Throughput::OfClient;
}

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
    TimedBatch measurement;
    takeServerTimes(measurement, microseconds(*infer), microseconds(copies), section.number({"Throughput:"}));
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

/// Merged sweeps may add a "concurrency" of their own that holds a range, so the column must hold numbers.
std::optional<std::size_t> numericColumn(const TableReader& table, std::string_view name) {
    for (std::size_t column = table.columns().size(); column-- > 0;) {
        if (table.columns()[column].kind != CellKind::Text && Words(table.columns()[column].title).isAny({name}))
            return column;
    }
    return std::nullopt;
}

/// The lightest load of each run in the table, whose rows are sorted by throughput and not by load.
std::vector<LoadPoint> lightestLoads(TableReader& table, Benchmark& benchmark) {
    constexpr std::size_t maxRuns = 2000;
    const SetupColumns setup(table);
    const auto concurrency = numericColumn(table, "concurrency");
    const auto load = concurrency ? concurrency : numericColumn(table, "request rate");
    const auto throughput = table.find({"inferences per second"});
    const auto infer = table.find({"server compute infer", "server compute"});
    const auto input = table.find({"server compute input"});
    const auto output = table.find({"server compute output"});
    const auto latency = table.find({"avg latency", "p50 latency"});
    if (!load)
        table.source().refuse(phrase("This perf_analyzer table lacks its Concurrency or Request Rate column."));
    if (!infer)
        table.source().refuse(withoutServerTimes());
    const auto timeIn = [&table](std::optional<std::size_t> column) {
        const auto [value, unit] = column ? table.number(*column) : CellNumber{};
        return durationUnitIn(Words(unit)).value_or(microseconds(1)) * value;
    };

    std::vector<LoadPoint> lightest;
    while (table.next()) {
        TimedBatch timed = setup.read(table, benchmark);
        takeServerTimes(timed, timeIn(infer), timeIn(input) + timeIn(output), table.number(*throughput).value);
        const double level = table.number(*load).value;
        if (concurrency && latency && level > 0) // Little's law gives the items in each request.
            timed.impliedBatch = nearestBatch(*timed.itemRate * timeIn(latency) / level);
        const LoadPoint point{.load = level, .ranAlone = concurrency && level == 1, .measurement = timed};
        const auto sameRun = std::ranges::find_if(lightest, [&timed](const LoadPoint& other) {
            return other.measurement.batch == timed.batch && other.measurement.setup == timed.setup;
        });
        if (sameRun == lightest.end())
            lightest.push_back(point);
        else if (level < sameRun->load)
            *sameRun = point;
        if (lightest.size() > maxRuns)
            table.source().refuse(phrase("It holds more than {} runs. Keep the rows of one model.", maxRuns));
    }
    return lightest;
}

} // namespace

bool isPerfAnalyzerTable(const TableReader& table) {
    return table.find({"inferences per second"}) &&
           table.find({"concurrency", "request rate", "client send", "server queue"});
}

Benchmark readPerfAnalyzerTable(TableReader table) {
    Benchmark benchmark;
    benchmark.note(phrase("A batch's time is the server's input, infer and output time at the lightest load. Queueing "
                          "and the network are left out."));
    for (const LoadPoint& point : lightestLoads(table, benchmark)) {
        if (!point.ranAlone)
            benchmark.note(requestsOverlapped());
        benchmark.measurements.push_back(point.measurement);
    }
    if (benchmark.measurements.empty())
        table.source().refuse(phrase("The table has a header but no rows."));
    return benchmark;
}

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

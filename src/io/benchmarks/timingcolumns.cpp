#include "io/benchmarks/timingcolumns.h"

#include "core/scenario/scenario.h"

#include <cmath>

namespace inferplan {
namespace {

/// A mean worked out from the throughput is nearer the truth than a percentile or an extreme.
std::size_t columnToTimeBy(const TableReader& table) {
    const std::optional<std::size_t> time = batchTimeColumn(table);
    const std::optional<std::size_t> throughput = table.find(isThroughputName);
    if (throughput && (!time || fitAsBatchTime(table.words(*time)) == 1))
        return *throughput;
    return time.value_or(1); // The second of two bare columns.
}

} // namespace

bool isThroughputName(const Words& name) {
    const bool ofOtherThings =
        name.hasAny({"tokens", "bytes", "gb", "mb", "gflops", "tflops", "watt", "dollar", "train"});
    return !ofOtherThings && !durationUnitIn(name) && (name.hasAny({"throughput"}) || ratePeriodIn(name));
}

bool isPerItem(const Words& name) {
    return Words(name.denominator()).hasAny({"item", "image", "img", "photo", "frame", "sample", "im"});
}

int fitAsBatchTime(const Words& name) {
    const bool namedAsTime = name.hasAny({"latency", "latencies", "lat", "time", "duration", "elapsed"});
    if (isThroughputName(name) || (!namedAsTime && !durationUnitIn(name)))
        return 0;
    if (name.hasAny({"queue",         "queueing", "wait", "delay", "std",     "stdev",       "stddev",  "sd",
                     "deviation",     "stat",     "load", "build", "compile", "warmup",      "enqueue", "preprocess",
                     "preprocessing", "h2d",      "d2h",  "start", "train",   "postprocess", "nms"}))
        return 0;
    if (name.hasAny({"p90", "p95", "p99", "p999", "90", "95", "99", "90th", "95th", "99th", "max", "min", "total"}))
        return 1;
    if (isPerItem(name))
        return 2;
    if (name.hasAny({"median", "p50"}))
        return 3;
    const int likeness = name.hasAny({"latency", "mean", "avg", "average"}) ? 6 : 4;
    return likeness + (durationUnitIn(name) ? 1 : 0);
}

std::optional<std::size_t> batchTimeColumn(const TableReader& table) {
    std::optional<std::size_t> best;
    int bestFit = 0;
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
        const int fit = fitAsBatchTime(table.words(column));
        if (fit > bestFit && table.columns()[column].kind != CellKind::Time) {
            best = column;
            bestFit = fit;
        }
    }
    return best;
}

bool isBarePairs(const TableReader& table) {
    const std::vector<TableColumn>& columns = table.columns();
    if (table.hasHeader() || columns.size() != 2 || columns[0].kind != CellKind::Number ||
        columns[1].kind != CellKind::Number)
        return false;
    const std::optional<double> first = readNumber(columns[0].example)->withPoint;
    return first && *first >= 1 && *first <= limits::maxBatch && *first == std::floor(*first);
}

std::vector<std::size_t> rivalColumns(const TableReader& table) {
    const std::size_t best = columnToTimeBy(table);
    const auto kind = [&table](std::size_t column) {
        return std::pair(fitAsBatchTime(table.words(column)), isThroughputName(table.words(column)));
    };
    if (!table.hasHeader() || kind(best).first == 1)
        return {best};
    std::vector<std::size_t> rivals;
    for (std::size_t column = best; column < table.columns().size(); ++column) {
        if (kind(column) == kind(best) && table.columns()[column].kind != CellKind::Time)
            rivals.push_back(column);
    }
    return rivals;
}

} // namespace inferplan

#include "io/import/tablekind.h"

#include "i18n/phrase.h"
#include "io/benchmarks/setupcolumns.h"
#include "io/benchmarks/timingcolumns.h"
#include "io/traffic/timecolumn.h"
#include "io/traffic/traffic.h"

#include <set>

namespace inferplan {
namespace {

enum class TableKind { Timings, Traffic, Either };

bool hasTimestamps(const TableReader& table) {
    return table.has(CellKind::Time) ||
           table.find([](const Words& name) { return name.hasAny({"timestamp", "ts", "arrival", "arrived"}); });
}

/// A benchmark may note when it ran, but only a server's log has the same batch again and again.
bool repeatsBatches(TableReader rows, std::size_t batchColumn) {
    constexpr std::size_t enoughRows = 200;
    std::set<std::string> seen;
    while (seen.size() < enoughRows && rows.next()) {
        if (!seen.emplace(rows.cell(batchColumn)).second)
            return true;
    }
    return false;
}

/// A column such as "time_ms" holds moments or durations. Moments stand first, or after a request's number.
bool mayHoldDurations(const TableReader& table, std::size_t column) {
    const Words first = table.words(0);
    const bool standsFirst = column == 0 || first.list().empty() || first.hasAny({"id", "index", "request", "row"});
    return !standsFirst || table.words(column).hasAny({"step", "infer", "exec", "execution", "forward", "mean", "avg",
                                                       "average", "median", "gpu", "cpu", "per"});
}

TableKind kindWithoutBatches(const TableReader& table) {
    const std::optional<std::size_t> time = batchTimeColumn(table);
    const bool countsRequests =
        table
            .find([](const Words& name) {
                return ratePeriodIn(name) && name.hasAny({"rps", "rpm", "req", "reqs", "requests"});
            })
            .has_value();
    if (hasTimestamps(table) || !table.has(CellKind::Number) || (countsRequests && (!time || isTrafficTable(table))))
        return TableKind::Traffic;
    if (!isTrafficTable(table))
        return (time || table.find(isThroughputName)) && !isLineLog(table.source().text) ? TableKind::Timings
                                                                                         : TableKind::Traffic;
    const bool clockMayBeTiming = time && TimeColumn::of(table)->uses(*time) && mayHoldDurations(table, *time) &&
                                  !sinceEpoch(leadingNumber(table.columns()[*time].example).value_or(0));
    return clockMayBeTiming ? TableKind::Either : TableKind::Traffic;
}

TableKind kindOfTable(const TableReader& table) {
    if (isBarePairs(table)) {
        const bool hasUnit = table.source().hasAnswer(Doubt::TimeUnit) ||
                             durationUnitIn(Words(readNumber(table.columns()[1].example)->unit));
        return hasUnit && !table.source().hasAnswer(Doubt::Values) ? TableKind::Timings : TableKind::Either;
    }
    const std::optional<std::size_t> batch = SetupColumns(table).batch();
    if (!batch)
        return kindWithoutBatches(table);
    if (!hasTimestamps(table))
        return TableKind::Timings;
    if (!batchTimeColumn(table) && !table.find(isThroughputName))
        return TableKind::Traffic;
    return repeatsBatches(table.fromStart(), *batch) ? TableKind::Either : TableKind::Timings;
}

} // namespace

bool holdsTimings(const TableReader& table, bool expectsTraffic) {
    const TableKind kind = kindOfTable(table);
    if (kind == TableKind::Traffic || (expectsTraffic && (!table.hasHeader() || hasTimestamps(table))))
        return false;
    if (kind == TableKind::Timings || expectsTraffic)
        return kind == TableKind::Timings;
    return table.source().ask({Doubt::Values,
                               phrase("This table might hold timings or traffic. What is each row?"),
                               {{"timings", phrase("the time that the model took for a batch")},
                                {"requests", phrase("one request")},
                                {"rates", phrase("requests per second at that time")},
                                {"per-minute", phrase("requests per minute at that time")},
                                {"counts", phrase("the requests in one period")},
                                {"totals", phrase("a running total of requests")}}}) == 0;
}

} // namespace inferplan

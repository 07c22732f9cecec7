#include "i18n/phrase.h"
#include "io/benchmarks/fields.h"
#include "io/benchmarks/setupcolumns.h"
#include "io/benchmarks/timingcolumns.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace inferplan {
namespace {

bool namesQueueTime(const Words& name) {
    return name.hasAny({"queue", "queueing", "queuing", "wait", "waiting"}) &&
           !name.hasAny({"size", "length", "depth", "limit", "max"});
}

class TimingRows {
public:
    TimingRows(TableReader& table, std::size_t column, bool hasRivals)
        : m_table(table), m_column(column), m_hasRivals(hasRivals) {
        if (isThroughputName(table.words(column))) {
            m_throughput = column;
        } else if (!hasRivals) {
            m_throughput = table.find(isThroughputName);
            m_queue = table.find(namesQueueTime);
        }
    }

    void explain(Benchmark& benchmark) const {
        const std::string name = excerpt(m_table.columnName(m_column));
        if (m_throughput == m_column)
            benchmark.note(
                phrase("Batch times are worked out from \"{}\", which holds if one batch ran at a time.", name));
        else if (fitAsBatchTime(m_table.words(m_column)) == 1)
            benchmark.note(phrase("\"{}\" is taken as the batch time, since the table has no mean.", name));
    }

    void addTo(Benchmark& benchmark, TimedBatch measurement) {
        // A comparison of devices or runtimes has gaps where one of them failed.
        if ((m_hasRivals || !measurement.batch) && isMissingValue(m_table.cell(m_column)))
            return;
        if (m_hasRivals) {
            measurement.variant = withoutBlanks(measurement.variant + " " + m_table.columnName(m_column));
            if (!measurement.setup.precision)
                measurement.setup.precision = precisionIn(m_table.columnName(m_column));
        }
        read(measurement, benchmark);
        addMeasurement(benchmark, std::move(measurement), m_table.source());
    }

private:
    void read(TimedBatch& measurement, Benchmark& benchmark) {
        std::size_t column = m_column;
        if (m_throughput && (m_throughput == m_column || readNumber(m_table.cell(*m_throughput)))) {
            readThroughput(measurement);
            column = isMissingValue(m_table.cell(m_column)) ? *m_throughput : m_column;
        }
        if (m_throughput == column) {
            if (measurement.batch != 1 && measurement.throughput == Throughput::Unclear)
                m_table.refuseCell(column, phrase("may count batches or items. Call the column batches/s or items/s."));
            measurement.timeIsPerItem = measurement.itemRate.has_value();
            measurement.time =
                measurement.workers / (measurement.itemRate ? *measurement.itemRate : *measurement.batchRate);
        } else {
            readStatedTime(measurement);
        }
        if (measurement.batch && std::exchange(measurement.timeIsPerItem, false))
            measurement.time = measurement.time * *measurement.batch;
        if (!isBatchTime(measurement.time))
            m_table.refuseCell(column, phrase("does not give a batch time between a microsecond and an hour."));
        if (m_throughput != column) {
            settleWhatThroughputCounts(measurement, benchmark);
            takeOutQueueing(measurement, benchmark);
        }
    }

    void readThroughput(TimedBatch& measurement) {
        auto [value, unit] = m_table.number(*m_throughput);
        value *= takeMultiplier(unit);
        const Words name = m_table.words(*m_throughput);
        const Words inCell(unit);
        const Seconds period = ratePeriodIn(inCell).value_or(ratePeriodIn(name).value_or(Seconds{1}));
        const bool countsBatches = name.hasAny({"batches"}) || inCell.hasAny({"batches"});
        (countsBatches ? measurement.batchRate : measurement.itemRate) = value / period;
        if (name.hasAny({"qps"}) && !countsBatches)
            measurement.throughput = Throughput::Unclear;
    }

    /// A throughput that names no items may count batches. It does where it is far too low to count items.
    void settleWhatThroughputCounts(TimedBatch& measurement, Benchmark& benchmark) const {
        if (!measurement.itemRate || measurement.batch.value_or(1) == 1 ||
            m_table.words(*m_throughput).hasAny({"fps", "items", "images", "img", "imgs", "frames", "samples"}))
            return;
        const double itemsAtOnce = *measurement.itemRate * measurement.time / measurement.workers;
        if (itemsAtOnce < std::sqrt(*measurement.batch)) {
            measurement.batchRate = std::exchange(measurement.itemRate, std::nullopt);
            measurement.throughput = Throughput::Unclear;
            benchmark.note(phrase(R"("{}" is taken to count batches, and "{}" to be the time of a whole batch.)",
                                  excerpt(m_table.columnName(*m_throughput)), excerpt(m_table.columnName(m_column))));
        }
    }

    /// A latency may or may not include the queue's time that stands beside it. The throughput tells which.
    void takeOutQueueing(TimedBatch& measurement, Benchmark& benchmark) {
        if (!m_queue || !readNumber(m_table.cell(*m_queue)) ||
            m_table.words(m_column).hasAny({"compute", "exec", "execution", "service"}))
            return;
        const auto [value, unitText] = m_table.number(*m_queue);
        const std::optional<Seconds> unit =
            durationUnitIn(unitText.empty() ? m_table.words(*m_queue) : Words(unitText));
        const Seconds queue = unit.value_or(m_unit) * value;
        if (queue <= Seconds{} || !isBatchTime(measurement.time - queue))
            return;
        const std::string time = excerpt(m_table.columnName(m_column));
        const std::string waiting = excerpt(m_table.columnName(*m_queue));
        if (!measurement.itemRate || !measurement.batch) {
            benchmark.note(
                phrase(R"("{}" is taken as the batch time. If it includes "{}", subtract that first.)", time, waiting));
        } else if (*measurement.batch * measurement.workers / *measurement.itemRate < measurement.time - queue / 2) {
            measurement.time = measurement.time - queue;
            benchmark.note(
                phrase(R"(The throughput shows that "{}" includes "{}", which is taken out.)", time, waiting));
        }
    }

    void readStatedTime(TimedBatch& measurement) {
        const auto [value, unitText] = m_table.number(m_column);
        const Words name = m_table.words(m_column);
        const Words inCell(unitText);
        if (!unitText.empty() && !durationUnitIn(inCell))
            m_table.refuseCell(m_column, phrase("is not in a unit of time, such as ms."));
        measurement.timeIsPerItem = isPerItem(name) || isPerItem(inCell);
        const std::optional<Seconds> unit = unitText.empty() ? durationUnitIn(name) : durationUnitIn(inCell);
        measurement.time = (unit ? *unit : unstatedUnit(value, measurement)) * value;
    }

    Seconds unstatedUnit(double time, const TimedBatch& measurement) {
        constexpr Seconds units[] = {milliseconds(1), Seconds{1}, microseconds(1)};
        const Source& source = m_table.source();
        std::optional<PerSecond> timesPerSecond =
            measurement.timeIsPerItem ? measurement.itemRate : measurement.batchRate;
        if (!timesPerSecond && measurement.itemRate && measurement.batch)
            timesPerSecond = *measurement.itemRate / *measurement.batch;
        if (m_unit == Seconds{} && timesPerSecond && !source.hasAnswer(Doubt::TimeUnit)) {
            for (const Seconds unit : units) {
                const double batchesAtOnce = *timesPerSecond * (unit * time);
                if (batchesAtOnce > 0.5 && batchesAtOnce < 2)
                    m_unit = unit;
            }
        }
        if (m_unit == Seconds{}) {
            m_unit = units[source.ask(
                {Doubt::TimeUnit,
                 phrase("In what unit are the times under \"{}\"?", excerpt(m_table.columnName(m_column))),
                 {{"ms", phrase("milliseconds")}, {"s", phrase("seconds")}, {"us", phrase("microseconds")}}})];
        }
        return m_unit;
    }

    TableReader& m_table;
    std::size_t m_column;
    bool m_hasRivals;
    std::optional<std::size_t> m_throughput;
    std::optional<std::size_t> m_queue;
    Seconds m_unit; ///< Of times that have none of their own; 0 until it is known.
};

/// Under load, a request's latency is mostly waiting. Only rows with one request in flight show a batch's own time.
bool isUnderLoad(TableReader& table, std::optional<std::size_t> concurrency) {
    return concurrency && table.numberIfAny(*concurrency).value_or(CellNumber{1}).value > 1;
}

bool hasTimingColumn(const TableReader& table) {
    return batchTimeColumn(table) || table.find(isThroughputName);
}

/// In "Latency (ms)" the word is a unit. In "ran for 60 s" it is part of an amount.
bool statesUnit(const std::string& title) {
    const Words name(title);
    const auto isAmount = [](const std::string& first, const std::string& second) {
        return isAsciiDigit(first.front()) && timeUnitNamed(second);
    };
    return (isThroughputName(name) || fitAsBatchTime(name) > 0) &&
           std::ranges::adjacent_find(name.list(), isAmount) == name.list().end();
}

/// Where the columns are named after devices or models, a title above the table says what they hold.
void takeUnitFromTitle(TableReader& table, const SetupColumns& setup, Benchmark& benchmark) {
    const auto title = std::find_if(table.titles().rbegin(), table.titles().rend(), statesUnit);
    if (title == table.titles().rend())
        return;
    benchmark.note(phrase("The title \"{}\" says what the columns hold.", excerpt(*title)));
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
        const TableColumn& about = table.columns()[column];
        if (about.kind == CellKind::Number && !about.title.empty() && !setup.uses(column))
            table.setUnit(column, *title);
    }
}

} // namespace

Benchmark readTimingTable(TableReader table) {
    const Source& source = table.source();
    const SetupColumns setup(table);
    const bool bare = isBarePairs(table);
    Benchmark benchmark;
    if (!bare && !hasTimingColumn(table))
        takeUnitFromTitle(table, setup, benchmark);
    if (!bare && !hasTimingColumn(table)) {
        source.refuse(phrase("A timing table needs a column \"batch\", and a column such as \"latency_ms\" or "
                             "\"throughput\"."));
    }
    const std::vector<std::size_t> columns = rivalColumns(table);
    std::vector<TimingRows> readers;
    readers.reserve(columns.size());
    for (const std::size_t column : columns)
        readers.emplace_back(table, column, columns.size() > 1);
    if (columns.size() == 1)
        readers.front().explain(benchmark);
    const std::optional<std::size_t> concurrency = table.find({"concurrency", "clients", "concurrent requests"});
    while (table.next()) {
        if (isUnderLoad(table, concurrency)) {
            benchmark.note(phrase("Rows with a concurrency above 1 are left out: their latency includes queueing."));
            continue;
        }
        TimedBatch measurement = setup.read(table, benchmark);
        if (bare)
            measurement.batch = countIn(table, 0, limits::maxBatch);
        for (TimingRows& reader : readers)
            reader.addTo(benchmark, measurement);
    }
    if (benchmark.measurements.empty()) {
        source.refuse(concurrency ? phrase("No row has a concurrency of 1, so every latency includes queueing. Measure "
                                           "again with one request at a time.")
                                  : phrase("The table has a header but no rows."));
    }
    return benchmark;
}

} // namespace inferplan

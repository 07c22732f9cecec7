#include "core/text/text.h"
#include "io/benchmarks/fields.h"
#include "io/benchmarks/setupcolumns.h"
#include "io/table/tablereader.h"

#include <algorithm>

namespace inferplan {
namespace {

struct LoadRow {
    double load = 0;
    TimedBatch measurement;
};

/// Merged sweeps may add a "concurrency" of their own that holds a range, so the column must hold numbers.
std::optional<std::size_t> numericColumn(const TableReader& table, std::string_view name) {
    for (std::size_t column = table.columns().size(); column-- > 0;) {
        if (table.columns()[column].kind != CellKind::Text && Words(table.columns()[column].title).isAny({name}))
            return column;
    }
    return std::nullopt;
}

class PerfAnalyzerRows {
public:
    explicit PerfAnalyzerRows(TableReader& table)
        : m_table(table),
          m_concurrency(numericColumn(table, "concurrency")),
          m_load(m_concurrency ? m_concurrency : numericColumn(table, "request rate")),
          m_throughput(table.find({"inferences per second"})),
          m_infer(table.find({"server compute infer", "server compute"})),
          m_input(table.find({"server compute input"})),
          m_output(table.find({"server compute output"})),
          m_latency(table.find({"avg latency", "p50 latency"})) {
        if (!m_load)
            table.source().refuse(phrase("This perf_analyzer table lacks its Concurrency or Request Rate column."));
        if (!m_infer)
            table.source().refuse(withoutServerTimes());
    }

    LoadRow read(TimedBatch measurement) {
        const double load = m_table.number(*m_load).value;
        measurement.computeTime = timeIn(m_infer);
        measurement.time = timeIn(m_input) + *measurement.computeTime + timeIn(m_output);
        measurement.itemRate = PerSecond{m_table.number(*m_throughput).value};
        measurement.setup.includesTransfers = true;
        measurement.throughput = Throughput::OfClient;
        if (m_concurrency && m_latency && load > 0) // Little's law gives the items in each request.
            measurement.impliedBatch = nearestBatch(*measurement.itemRate * timeIn(m_latency) / load);
        return {load, std::move(measurement)};
    }

    bool ranAlone(const LoadRow& row) const { return m_concurrency && row.load == 1; }

private:
    Seconds timeIn(std::optional<std::size_t> column) {
        if (!column)
            return {};
        const auto [value, unit] = m_table.number(*column);
        return durationUnitIn(Words(unit)).value_or(microseconds(1)) * value;
    }

    TableReader& m_table;
    std::optional<std::size_t> m_concurrency;
    std::optional<std::size_t> m_load;
    std::optional<std::size_t> m_throughput;
    std::optional<std::size_t> m_infer;
    std::optional<std::size_t> m_input;
    std::optional<std::size_t> m_output;
    std::optional<std::size_t> m_latency;
};

} // namespace

bool isPerfAnalyzerTable(const TableReader& table) {
    return table.find({"inferences per second"}) &&
           table.find({"concurrency", "request rate", "client send", "server queue"});
}

Benchmark readPerfAnalyzerTable(TableReader table) {
    constexpr std::size_t mostRuns = 2000;
    Benchmark benchmark;
    const SetupColumns setup(table);
    PerfAnalyzerRows reader(table);
    std::vector<LoadRow> lightest; // Of each run. Rows are sorted by throughput, not by load.
    while (table.next()) {
        LoadRow row = reader.read(setup.read(table, benchmark));
        const auto sameRun = std::ranges::find_if(lightest, [&row](const LoadRow& other) {
            return other.measurement.batch == row.measurement.batch && other.measurement.setup == row.measurement.setup;
        });
        if (sameRun == lightest.end())
            lightest.push_back(std::move(row));
        else if (row.load < sameRun->load)
            *sameRun = std::move(row);
        if (lightest.size() > mostRuns)
            table.source().refuse(phrase("It holds more than {} runs. Keep the rows of one model.", mostRuns));
    }
    if (lightest.empty())
        table.source().refuse(phrase("The table has a header but no rows."));

    benchmark.note(phrase("A batch's time is the server's input, infer and output time at the lightest load. Queueing "
                          "and the network are left out."));
    for (LoadRow& row : lightest) {
        if (!reader.ranAlone(row))
            benchmark.note(requestsOverlapped());
        benchmark.measurements.push_back(std::move(row.measurement));
    }
    return benchmark;
}

} // namespace inferplan

#include "i18n/phrase.h"
#include "io/traffic/requestfilter.h"
#include "io/traffic/series.h"
#include "io/traffic/timecolumn.h"

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

std::optional<Seconds> ratePeriodOfCell(std::string_view cell) {
    const std::optional<WrittenNumber> number = readNumber(cell);
    return number ? ratePeriodIn(Words(number->unit)) : std::nullopt;
}

class TrafficTable {
public:
    explicit TrafficTable(TableReader table) : m_table(std::move(table)), m_time(*TimeColumn::of(m_table)) {
        for (std::size_t column = 0; column < m_table.columns().size(); ++column) {
            const TableColumn& about = m_table.columns()[column];
            const Words name = m_table.words(column);
            const bool isRate = ratePeriodIn(name) || ratePeriodOfCell(about.example);
            const bool isRowNumber = m_table.hasHeader() && about.title.empty();
            if (m_time.uses(column) || isRowNumber || (!isRate && describesOneRequest(name)))
                continue;
            const bool named = isRate || namesTraffic(name);
            m_namesValues = m_namesValues || (named && about.kind != CellKind::Text);
            if (about.kind == CellKind::Number || (named && about.kind == CellKind::Missing) ||
                (isRate && about.kind == CellKind::Text))
                m_values.push_back(column);
            else if (about.kind == CellKind::Text)
                m_labels.push_back(column);
        }
    }

    TrafficFile read() {
        const Source& source = m_table.source();
        const std::vector<LogRecord> sample = firstRecords();
        const bool isLoadTest = RequestFilter::isLoadTest(sample);
        TrafficFile file;
        if (isLoadTest || holdsRequests()) {
            const RequestFilter filter(sample, source);
            file = trafficOfRequests(Calendar::readWith(source, [&](Calendar& c) { return readTimes(c, filter); }),
                                     source);
            filter.explain(file.notes);
            if (!isLoadTest && !m_values.empty() && !source.hasAnswer(Doubt::Values))
                file.notes.push_back(phrase("The times are uneven, so each row is taken as one request."));
            if (file.recording.log->burstiness < 0.01 && file.recording.mean < PerSecond{1}) {
                file.notes.push_back(phrase("Each row is taken as one request, though the rows are evenly spaced. If "
                                            "they are measurements, the table needs a column such as \"requests\"."));
            }
        } else {
            file = trafficOfSeries(Calendar::readWith(source, [this](Calendar& c) { return readSeries(c); }), source);
        }
        m_time.explain(m_table, file.notes);
        return file;
    }

private:
    std::vector<LogRecord> firstRecords() {
        constexpr std::size_t maxColumns = 64;
        std::vector<LogRecord> records;
        for (m_table.rewind(); records.size() < RequestFilter::sampleSize && m_table.next();) {
            LogRecord& record = records.emplace_back();
            for (std::size_t column = 0; column < std::min(m_table.columns().size(), maxColumns); ++column)
                record.emplace(m_table.columns()[column].title, m_table.cell(column));
        }
        return records;
    }

    bool holdsRequests() {
        const Source& source = m_table.source();
        if (m_values.empty())
            return true;
        if (source.hasAnswer(Doubt::Values) || (!m_namesValues && !hasUnevenTimes()))
            return askMeaning(source, m_table.columnName(m_values.front()), true).kind == ValueMeaning::Kind::Request;
        return !m_namesValues;
    }

    /// Measurements come at a steady step, and requests do not.
    bool hasUnevenTimes() {
        constexpr std::size_t enough = 200;
        Calendar calendar;
        std::vector<double> gaps;
        std::optional<Seconds> last;
        for (m_table.rewind(); gaps.size() < enough && m_table.next();) {
            const Seconds time = m_time.read(m_table, calendar);
            if (last && time != *last)
                gaps.push_back(std::abs((time - *last).value));
            last = time;
        }
        if (gaps.empty())
            return false;
        std::ranges::sort(gaps);
        const double usual = gaps[gaps.size() / 2];
        const auto near = std::ranges::count_if(gaps, [usual](double gap) { return std::abs(gap / usual - 1) < 0.1; });
        return usual < 0.5 || static_cast<std::size_t>(near) * 2 < gaps.size();
    }

    std::vector<double> readTimes(Calendar& calendar, RequestFilter filter) {
        const auto& columns = m_table.columns();
        const auto filtered = std::ranges::find(columns, filter.field(), &TableColumn::title) - columns.begin();
        std::vector<double> times;
        for (m_table.rewind(); m_table.next();) {
            if (filter.accepts(m_table.cell(filtered)))
                times.push_back(m_time.read(m_table, calendar).value);
        }
        if (!m_table.hasHeader() && m_time.isUnitAssumed() && !std::ranges::is_sorted(times)) {
            m_table.source().refuse(phrase("These numbers have no header and do not rise, so they are not the times of "
                                           "requests. Add a header, such as \"time_s\" or \"batch,latency_ms\"."));
        }
        return times;
    }

    /// In a long table, text columns say which series a row belongs to.
    std::string rowLabel() const {
        std::string label;
        for (const std::size_t column : m_labels) {
            if (!m_table.cell(column).empty())
                label.append(label.empty() ? "" : " ").append(m_table.cell(column));
        }
        return label;
    }

    /// Text that differs between rows with one time tells series apart. Any other text is a comment.
    bool timesRepeat() {
        Calendar calendar;
        std::vector<Seconds> times;
        for (m_table.rewind(); m_table.next();)
            times.push_back(m_time.read(m_table, calendar));
        std::ranges::sort(times);
        return std::ranges::adjacent_find(times) != times.end();
    }

    std::vector<TrafficSeries> readSeries(Calendar& calendar) {
        constexpr std::size_t mostSeries = 20'000;
        const bool labelled = !m_labels.empty() && (m_table.find({"series", "metric"}) || timesRepeat());
        std::vector<TrafficSeries> all;
        std::map<std::string, std::size_t> firstOfLabel;
        for (m_table.rewind(); m_table.next();) {
            const Seconds time = m_time.read(m_table, calendar);
            const auto [entry, isNew] = firstOfLabel.try_emplace(labelled ? rowLabel() : "", all.size());
            if (isNew)
                startSeries(all, entry->first);
            if (all.size() > mostSeries)
                m_table.source().refuse(phrase("It holds more than {} series. Add them up first.", mostSeries));
            for (std::size_t index = 0; index < m_values.size(); ++index)
                readValue(m_values[index], time, all[entry->second + index]);
        }
        for (TrafficSeries& series : all)
            inferFromName(series);
        return all;
    }

    void startSeries(std::vector<TrafficSeries>& all, const std::string& label) const {
        for (const std::size_t column : m_values) {
            TrafficSeries& series = all.emplace_back();
            series.name = label.empty() ? m_table.columnName(column) : label;
            if (!label.empty() && m_values.size() > 1)
                series.name += " " + m_table.columnName(column);
            if (const std::optional<Seconds> period = ratePeriodIn(m_table.words(column)))
                series.meaning = {ValueMeaning::Kind::Rate, *period};
        }
    }

    void readValue(std::size_t column, Seconds time, TrafficSeries& series) {
        std::optional<CellNumber> number = m_table.numberIfAny(column);
        if (!number) {
            series.missing.push_back(time);
            return;
        }
        number->value *= takeMultiplier(number->unit);
        if (!number->unit.empty()) {
            const Words unit(number->unit);
            const std::optional<Seconds> period = ratePeriodIn(unit);
            const bool repeatsPeriod = series.meaning && durationUnitIn(unit) == series.meaning->period;
            const bool isOtherThing = unit.list().empty() || durationUnitIn(unit) ||
                                      unit.hasAny({"b", "kb", "mb", "gb", "kib", "mib", "gib", "bytes", "bps"});
            if (isOtherThing && !repeatsPeriod)
                m_table.refuseCell(column, phrase("is not an amount of requests. Export the request rate instead."));
            if (period && !series.meaning)
                series.meaning = {ValueMeaning::Kind::Rate, *period};
            if (period)
                number->value *= series.meaning->period / *period;
        }
        series.samples.push_back({time, number->value});
    }

    /// Trusts a name only where the values bear it out.
    static void inferFromName(TrafficSeries& series) {
        const Words name(series.name);
        std::ranges::stable_sort(series.samples, {}, &TrafficSample::time);

        if (series.meaning)
            return;
        if (name.hasAny({"cumulative"}) && looksLikeRunningTotal(series.samples))
            series.meaning = {ValueMeaning::Kind::RunningTotal};
        else if (name.hasAny({"count", "counts"}) && !name.hasAny({"rate"}) && allWhole(series.samples) &&
                 !looksLikeRunningTotal(series.samples))
            series.meaning = {ValueMeaning::Kind::Count};
    }

    TableReader m_table;
    TimeColumn m_time;
    std::vector<std::size_t> m_values;
    std::vector<std::size_t> m_labels;
    bool m_namesValues = false;
};

/// Free text falls apart into cells too, but into ones that hold words.
bool isProse(const TableReader& table) {
    return !table.hasHeader() && std::ranges::any_of(table.columns(), [](const TableColumn& column) {
        const std::optional<WrittenNumber> number = readNumber(column.example);
        const bool hasWords = number && !number->unit.empty() && !timeUnitNamed(number->unit);
        return column.kind == CellKind::Text || (hasWords && !ratePeriodOfCell(column.example));
    });
}

} // namespace

bool isTrafficTable(const TableReader& table) {
    const bool hasValues = table.has(CellKind::Number) || table.has(CellKind::Time);
    // The W3C's log format names its fields in a comment, which does not line up with the columns.
    const bool isW3cLog = mentions(table.source().text.substr(0, 4096), "#Fields:");
    return TimeColumn::of(table) && !isW3cLog && !isProse(table) && (hasValues || !isLineLog(table.source().text));
}

TrafficFile readTrafficTable(TableReader table) {
    return TrafficTable(std::move(table)).read();
}

} // namespace inferplan

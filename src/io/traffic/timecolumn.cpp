#include "io/traffic/timecolumn.h"

#include "i18n/phrase.h"

#include <cmath>

namespace inferplan {
namespace {

bool namesMoment(const Words& name) {
    if (name.hasAny({"response", "latency", "duration", "service", "processing", "queue", "compute", "inference"}) ||
        ratePeriodIn(name))
        return false;
    return name.hasAny({"time", "timestamp", "timestamps", "ts", "t", "date", "datetime", "epoch", "arrival",
                        "arrivals", "arrived", "offset", "elapsed"}) ||
           name.isAny({"hour", "hours", "hour of day", "minute", "minutes", "second", "seconds", "day"});
}

std::optional<std::size_t> columnWriting(const TableReader& table, bool date, bool clock) {
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
        const std::optional<WrittenTime> time = readTime(table.columns()[column].example);
        if (time && time->hasDate == date && time->hasClock == clock)
            return column;
    }
    return std::nullopt;
}

std::optional<std::size_t> columnOfEpochs(const TableReader& table) {
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
        const std::optional<WrittenNumber> number = readNumber(table.columns()[column].example);
        if (number && sinceEpoch(number->withPoint.value_or(number->withComma.value_or(0))) &&
            (column == 0 || namesMoment(table.words(column))))
            return column;
    }
    return std::nullopt;
}

} // namespace

std::optional<TimeColumn> TimeColumn::of(const TableReader& table) {
    const std::optional<std::size_t> date = columnWriting(table, true, false);
    const std::optional<std::size_t> clock = columnWriting(table, false, true);
    const bool bareNumbers =
        !table.hasHeader() && !table.columns().empty() && table.columns().front().kind == CellKind::Number;
    const std::optional<std::size_t> candidates[] = {columnWriting(table, true, true),
                                                     clock && date ? date : clock,
                                                     columnOfEpochs(table),
                                                     date,
                                                     table.find(namesMoment),
                                                     bareNumbers ? std::optional<std::size_t>(0) : std::nullopt};
    for (const std::optional<std::size_t>& candidate : candidates) {
        if (!candidate)
            continue;
        TimeColumn column;
        column.m_index = *candidate;
        column.m_counted = table.columns()[*candidate].kind == CellKind::Number;
        if (candidate == date) {
            // A date may also stand beside the hour as a plain number.
            column.m_clock = clock ? clock : table.find({"hour", "hour of day"});
        }
        return column;
    }
    return std::nullopt;
}

bool TimeColumn::uses(std::size_t column) const {
    return column == m_index || column == m_clock;
}

Seconds TimeColumn::read(TableReader& table, Calendar& calendar) {
    return m_counted ? readCounted(table) : readWritten(table, calendar);
}

Seconds TimeColumn::readWritten(TableReader& table, Calendar& calendar) const {
    const auto timeIn = [&table](std::size_t column) {
        const std::optional<WrittenTime> time = readTime(table.cell(column));
        if (!time)
            table.refuseCell(column, phrase("is not a time. Write it like 2024-01-31 14:05:00."));
        return *time;
    };
    const Seconds time = calendar.seconds(timeIn(m_index), table.cell(m_index));
    if (!m_clock)
        return time;
    const bool isHour = table.columns()[*m_clock].kind == CellKind::Number;
    return time + (isHour ? hours(table.number(*m_clock).value) : timeIn(*m_clock).dayFirst.value_or(Seconds{}));
}

Seconds TimeColumn::readCounted(TableReader& table) {
    const auto [count, unitText] = table.number(m_index);
    const std::optional<Seconds> ownUnit = unitText.empty() ? std::nullopt : durationUnitIn(Words(unitText));
    if (!unitText.empty() && !ownUnit)
        table.refuseCell(m_index, phrase("is not a time. Write it like 2024-01-31 14:05:00."));
    if (!m_unit && !ownUnit)
        settleUnit(table, count);
    const Seconds unit = ownUnit ? *ownUnit : *m_unit;
    const Seconds time = unit < Seconds{1} ? Seconds{count / std::round(1 / unit.value)} : unit * count;
    if (std::abs(time.value) > 1e11)
        table.refuseCell(m_index, phrase("is thousands of years away. Give every time in one unit."));
    // A spreadsheet's days have too few digits to hit the millisecond.
    return unit >= hours(1) ? milliseconds(std::round(inMilliseconds(time))) : time;
}

void TimeColumn::settleUnit(const TableReader& table, double first) {
    constexpr Seconds units[] = {{1}, milliseconds(1), microseconds(1), {60}, hours(1), hours(24)};
    const Source& source = table.source();
    const std::optional<Seconds> epoch = sinceEpoch(first);
    m_unit = epoch ? *epoch / first : durationUnitIn(table.words(m_index));
    const bool couldBeSpreadsheetDate = first > 36'000 && first < 73'000; // From 1998 to 2099.
    if (source.hasAnswer(Doubt::TimeUnit) || (!m_unit && (couldBeSpreadsheetDate || first > 1e8))) {
        m_unit = units[source.ask({Doubt::TimeUnit,
                                   phrase("In what unit is the time {} under \"{}\"?", table.cell(m_index),
                                          excerpt(table.columnName(m_index))),
                                   {{"s", phrase("seconds")},
                                    {"ms", phrase("milliseconds")},
                                    {"us", phrase("microseconds")},
                                    {"min", phrase("minutes")},
                                    {"h", phrase("hours")},
                                    {"days", phrase("days, as a spreadsheet stores dates")}}})];
    }
    m_unitAssumed = !m_unit;
    m_unit = m_unit.value_or(Seconds{1});
}

void TimeColumn::explain(const TableReader& table, std::vector<std::string>& notes) const {
    if (m_unitAssumed)
        notes.push_back(phrase("The times under \"{}\" are taken as seconds.", excerpt(table.columnName(m_index))));
}

} // namespace inferplan

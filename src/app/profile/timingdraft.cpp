#include "app/profile/timingdraft.h"

#include "app/widgets/numberbox.h"
#include "i18n/phrase.h"
#include "i18n/suggestion.h"
#include "io/scenario/checks.h"

#include <QLocale>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

TypedTable typedTable(const BatchCurve& curve) {
    TypedTable table;
    table.reserve(curve.points().size());
    for (const BatchPoint& point : curve.points())
        table.push_back({QString::number(point.batch), QString::number(inMilliseconds(point.time), 'g', 10)});
    return table;
}

BatchPoint typedPoint(const TypedRow& row) {
    const double batch = parseTypedNumber(row.batch, QLocale()).value_or(0);
    if (row.batch.isEmpty())
        throw InputError(phrase("The time {} needs its batch size.", inQuotes(row.time.toStdString())));
    if (batch < 1 || batch > limits::maxTimedBatch || batch != std::floor(batch))
        throw InputError(phrase("{} is not a batch size, such as 8.", inQuotes(row.batch.toStdString())));
    if (row.time.isEmpty())
        throw InputError(phrase("The batch of {} needs its time.", batch));
    static const QRegularExpression whiteSpace("[ \t]"); // It may part two columns, and not thousands.
    const QString digits = row.time.endsWith("ms") ? row.time.chopped(2) : row.time;
    const Seconds time = milliseconds(parseTypedNumber(digits, QLocale()).value_or(0));
    if (time < limits::minTime || time > limits::maxTime || digits.trimmed().contains(whiteSpace))
        throw InputError(phrase("{} is not a time in ms, such as 12.5.", inQuotes(row.time.toStdString())));
    return {static_cast<int>(batch), time};
}

BatchCurve curveOfTypedTable(const TypedTable& table) {
    if (table.empty())
        throw InputError(phrase("Type or paste batch sizes and their times, or remove the timing."));
    std::vector<BatchPoint> points(table.size());
    std::ranges::transform(table, points.begin(), typedPoint);
    return BatchCurve::fromPoints(std::move(points));
}

/// Further columns stay in the time's cell, where they are refused, since any of them could be the time.
TypedRow pastedRow(const QString& line, bool mayBeCsv) {
    static const QRegularExpression betweenCells(R"([\t;|:]|,? +(?=\d))");
    const QRegularExpressionMatch gap = betweenCells.match(line);
    qsizetype end = line.indexOf(u'\t');
    if (end < 0 && gap.hasMatch())
        end = gap.capturedStart();
    if (end < 0 && mayBeCsv)
        end = line.indexOf(u',');
    return end < 0 ? TypedRow{line.trimmed(), {}} : TypedRow{line.left(end).trimmed(), line.mid(end + 1).trimmed()};
}

/// Headings that name another unit than milliseconds are kept, so that the table is refused and not misread.
bool isSkippedHeading(const QString& line) {
    static const QRegularExpression startsWithWord(R"(^\W*\p{L})");
    static const QRegularExpression otherUnit(
        R"((?<!\p{L})(s|secs?|seconds?|[uµμn]s(ec)?|microseconds?|fps|qps|throughput)(?!\p{L}))",
        QRegularExpression::CaseInsensitiveOption);
    return line.contains(startsWithWord) && !line.contains(otherUnit);
}

} // namespace

TypedTable pastedTable(const QString& text, bool mayBeCsv) {
    static const QRegularExpression lineEnds("[\r\n]+");
    QStringList lines = text.split(lineEnds);
    lines.removeIf([](const QString& line) { return line.trimmed().isEmpty(); });
    if (!lines.isEmpty() && isSkippedHeading(lines.front()))
        lines.removeFirst();
    TypedTable table(lines.size());
    std::ranges::transform(lines, table.begin(), [mayBeCsv](const QString& line) { return pastedRow(line, mayBeCsv); });
    return table;
}

TimingDraft TimingDraft::of(const Timing& timing) {
    const BatchCurve& curve = timing.curve;
    return {timing, !curve.points().empty(), typedTable(curve), curve.line(), curve.knownUpTo(), true};
}

Timing TimingDraft::finished() const {
    Timing result = timing;
    if (!isTable)
        result.curve = BatchCurve::fromLine(line, knownUpTo);
    else if (table.empty() || table != typedTable(timing.curve)) // An untouched table keeps every digit.
        result.curve = curveOfTypedTable(table);
    return result;
}

void TimingDraft::dropOldBasis() {
    if (std::exchange(keepsOldBasis, false) && timing.basis != Basis::Measured) {
        timing.basis = Basis::Measured;
        timing.source.clear();
    }
}

} // namespace inferplan

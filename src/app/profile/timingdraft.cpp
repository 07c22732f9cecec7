#include "app/profile/timingdraft.h"

#include "app/widgets/numberbox.h"
#include "i18n/phrase.h"
#include "i18n/suggestion.h"
#include "io/scenario/checks.h"

#include <QLocale>
#include <QRegularExpression>

namespace inferplan {
namespace {

QString typedTable(const BatchCurve& curve) {
    QStringList lines;
    for (const BatchPoint& point : curve.points())
        lines.append(QString("%1\t%2").arg(point.batch).arg(inMilliseconds(point.time), 0, 'g', 10));
    return lines.join(u'\n');
}

std::optional<BatchPoint> typedPoint(const QString& line) {
    static const QRegularExpression pair(R"(^(\d+)\s*[\s,;:]\s*([^\s;]+?)\s*(ms)?$)");
    const QRegularExpressionMatch match = pair.match(line);
    const int batch = match.captured(1).toInt();
    const Seconds time = milliseconds(parseTypedNumber(match.captured(2), QLocale()).value_or(0));
    if (batch < 1 || batch > limits::maxTimedBatch || time < limits::minTime || time > limits::maxTime)
        return std::nullopt;
    return BatchPoint{batch, time};
}

BatchCurve curveOfTypedTable(const QString& table) {
    std::vector<BatchPoint> points;
    for (const QString& typed : table.split(u'\n')) {
        const QString line = typed.trimmed();
        if (const auto point = typedPoint(line))
            points.push_back(*point);
        else if (!line.isEmpty())
            throw InputError(
                phrase("{} is not a batch size and its time in ms, such as 8 12.5.", inQuotes(line.toStdString())));
    }
    if (points.empty())
        throw InputError(phrase("Type a batch size and its time in ms, such as 8 12.5, or remove the timing."));
    return BatchCurve::fromPoints(std::move(points));
}

} // namespace

TimingDraft TimingDraft::of(const Timing& timing) {
    const BatchCurve& curve = timing.curve;
    return {timing, !curve.points().empty(), typedTable(curve), curve.line(), curve.knownUpTo(), true};
}

Timing TimingDraft::finished() const {
    Timing result = timing;
    if (!isTable)
        result.curve = BatchCurve::fromLine(line, knownUpTo);
    else if (table.isEmpty() || table != typedTable(timing.curve)) // An untouched table keeps every digit.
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

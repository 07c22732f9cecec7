#include "app/widgets/nobreaks.h"

#include <QRegularExpression>

namespace inferplan {

QString withUnbrokenUnits(QString text) {
    // Digits that end a name, as in "FP16" and "ResNet-50", have no unit.
    static const QRegularExpression beforeUnit(R"(((?<![\p{L}\d.,-])\d(?:[\d.,]*\d)?|×) (?=[\p{L}\p{Sc}%×]))");
    static const QRegularExpression slashInUnit(R"((\d\x{A0}?\p{L}{0,12}/)(?=\p{L}))");
    // The first is a no-break space, and the second a word joiner, which has no width.
    return text.replace(beforeUnit, QStringLiteral("\\1\u00a0")).replace(slashInUnit, QStringLiteral("\\1\u2060"));
}

} // namespace inferplan

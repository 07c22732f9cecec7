#include "report/page.h"

#include "charts/paintchart.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QRegularExpression>
#include <QTextLayout>

#include <algorithm>
#include <set>

namespace inferplan {
namespace {

/// A stand-in of about the same width that does not break inside "500/s", "us-east-1", "12 GB/s", "$5 a month" or "2 ×
/// c6i.xlarge", as Unicode's rules would allow. A long word, such as an address, keeps its breaks.
QString withFiguresGlued(const QString& text) {
    static const QRegularExpression shortWord(R"((?<!\S)\S{1,24}(?!\S))");
    static const QRegularExpression spaceInFigure(R"((?<=\d) (?=[^\s\d(]{1,12}(\s|$))|(?<=×) |(?<=\d a) )");
    QString glued = text;
    for (const QRegularExpressionMatch& word : shortWord.globalMatch(text)) {
        glued.replace(word.capturedStart(), word.capturedLength(),
                      word.captured().replace(u'/', u'i').replace(u'-', u'f'));
    }
    return glued.replace(spaceInFigure, QChar(QChar::Nbsp));
}

/// Users' own words reach a chart through its titles.
QString titlesOf(const Chart& chart) {
    return QString::fromStdString(chart.title + chart.x.title + chart.y.title);
}

} // namespace

TextStyle::TextStyle(int size, Face face, QColor color)
    : m_font(face == Face::Monospace ? "DejaVu Sans Mono" : "DejaVu Sans"), m_color(color) {
    m_font.setPixelSize(size);
    m_font.setBold(face == Face::Bold);
    m_font.setHintingPreference(QFont::PreferNoHinting);
    m_font.setStyleHint(face == Face::Monospace ? QFont::Monospace : QFont::SansSerif);
}

QFont TextStyle::fontFor(const QString& text) const {
    // Shaping joins Arabic letters, but its ligatures would keep a search of the PDF from finding "traffic".
    const auto needsShaping = [](QChar letter) { return letter.script() > QChar::Script_Cyrillic; };
    QFont font = m_font;
    if (std::ranges::none_of(text, needsShaping))
        font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

double TextStyle::widthOf(const QString& line) const {
    return QFontMetricsF(fontFor(line)).horizontalAdvance(line);
}

QStringList TextStyle::wrap(const std::string& text, double width) const {
    QString plain = QString::fromStdString(text);
    for (QChar& c : plain) {
        if (c.category() == QChar::Other_Control)
            c = c == u'\n' ? QChar::LineSeparator : QChar::Space;
    }
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    QTextLayout layout(withFiguresGlued(plain), fontFor(plain));
    layout.setTextOption(option);
    QStringList lines;
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width);
        lines.append(plain.mid(line.textStart(), line.textLength()).trimmed());
    }
    layout.endLayout();
    return lines;
}

void paintPage(QPainter& painter, const Page& page) {
    constexpr double chartScale = 0.88; // Brings a chart's text down to the size of a table's.
    for (const auto& item : page) {
        if (const auto* line = std::get_if<TextLine>(&item)) {
            painter.setFont(line->style.fontFor(line->text));
            painter.setPen(line->style.color());
            painter.drawText(line->topLeft + QPointF(0, line->style.lineHeight() * 0.75), line->text);
        } else if (const auto* fill = std::get_if<Fill>(&item)) {
            painter.fillRect(fill->rect, fill->color);
        } else if (const auto* placed = std::get_if<PlacedChart>(&item)) {
            painter.setFont(TextStyle(11).fontFor(titlesOf(*placed->chart)));
            paintChart(painter, placed->rect, *placed->chart, chartScale);
        } else if (const auto* zoom = std::get_if<Zoom>(&item)) {
            painter.setTransform(zoom->transform);
        }
    }
}

QStringList undrawableCharacters(const std::vector<Page>& pages) {
    QString text;
    for (const Page& page : pages) {
        for (const auto& item : page) {
            if (const auto* line = std::get_if<TextLine>(&item))
                text += line->text;
            else if (const auto* placed = std::get_if<PlacedChart>(&item))
                text += titlesOf(*placed->chart);
        }
    }
    const QFontMetricsF metrics(TextStyle(11).fontFor(text));
    const std::u32string letters = text.toStdU32String();
    QStringList missing;
    for (const char32_t letter : std::set(letters.begin(), letters.end())) {
        if (QChar::category(letter) != QChar::Other_Format && !QChar::isSpace(letter) && !metrics.inFontUcs4(letter))
            missing.append(QString::fromUcs4(&letter, 1));
    }
    return missing;
}

} // namespace inferplan

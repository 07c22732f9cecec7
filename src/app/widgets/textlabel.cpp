#include "app/widgets/textlabel.h"

#include "app/widgets/nobreaks.h"
#include "app/widgets/theme.h"
#include "charts/theme.h"
#include "present/plan/cards.h"

#include <QHelpEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QToolTip>

#include <cmath>

namespace inferplan {
namespace {

constexpr QSize labelPadding(7, 2);

/// Qt wraps a tooltip to a narrow box, which breaks up a formula. This one wraps only its long lines.
QString widePlainTooltip(QString text) {
    static const QRegularExpression longLine(R"((?m)^(?=.{91})(.{50,90}) )");
    while (longLine.match(text).hasMatch())
        text.replace(longLine, "\\1\n");
    return text.isEmpty() ? text : "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace

TextLabel::TextLabel(QWidget* parent) : QWidget(parent) {
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    m_layout.setTextOption(option);
    m_layout.setCacheEnabled(true);
    setLook(Look::Body);
}

void TextLabel::setLook(Look look) {
    m_look = look;
    setSizePolicy(hugsText() ? QSizePolicy::Fixed : QSizePolicy::Ignored, QSizePolicy::Fixed);
    layOut();
}

void TextLabel::setMaxLines(int lines) {
    if (std::exchange(m_maxLines, lines) != lines)
        layOut();
}

void TextLabel::setTextAndAside(const QString& text, const QString& aside) {
    const QString whole = aside.isEmpty() ? text : text + u' ' + aside;
    if (whole == m_text)
        return;
    m_text = whole;
    m_unbroken = withUnbrokenUnits(text);
    m_asideStart = m_unbroken.size();
    m_unbroken += withUnbrokenUnits(whole.mid(text.size()));
    setAccessibleName(m_text);
    layOut();
}

void TextLabel::setTone(Tone tone) {
    if (std::exchange(m_tone, tone) != tone)
        update();
}

void TextLabel::setRole(Role role) {
    if (std::exchange(m_role, role) != role)
        update();
}

void TextLabel::setExplanation(const QString& explanation) {
    m_explanation = explanation;
    setAccessibleDescription(explanation);
}

bool TextLabel::event(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange)
        layOut();
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const QString tip = ((isCutShort() ? m_text : QString()) + "\n\n" + m_explanation).trimmed();
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), widePlainTooltip(withUnbrokenUnits(tip)), this);
    return true;
}

void TextLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (m_look == Look::Badge && !m_text.isEmpty()) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(blend(color(), palette().color(QPalette::Base), 0.87));
        painter.drawRoundedRect(rect(), height() / 2.0, height() / 2.0);
    }
    QList<QTextLayout::FormatRange> aside;
    if (const auto length = static_cast<int>(m_layout.text().size() - m_asideStart); length > 0) {
        aside.append({static_cast<int>(m_asideStart), length, {}});
        aside.front().format.setForeground(mutedColor(palette()));
    }
    painter.setPen(color());
    m_layout.draw(&painter, isPadded() ? QPoint(labelPadding.width(), labelPadding.height()) : QPoint(), aside);
}

QFont TextLabel::lookFont() const {
    struct Emphasis {
        double scale;
        bool bold;
    };
    constexpr Emphasis byLook[] = {{1, false},  {0.94, false}, {0.94, false}, {1, true},    {1.1, true},
                                   {1.2, true}, {1.55, true},  {0.9, false},  {0.94, false}};
    const Emphasis emphasis = byLook[static_cast<int>(m_look)];
    QFont result = font();
    result.setPixelSize(qRound(QFontInfo(font()).pixelSize() * emphasis.scale));
    result.setBold(emphasis.bold);
    return result;
}

QColor TextLabel::color() const {
    if (!isEnabled())
        return palette().color(QPalette::Disabled, QPalette::WindowText);
    if (m_role)
        return roleColor(*m_role, isDark(palette()));
    if (m_tone == Tone::Plain && (m_look == Look::Muted || isPadded()))
        return mutedColor(palette());
    return toneColor(m_tone, palette());
}

int TextLabel::breakLines(const QString& text) {
    const QFontMetrics metrics(lookFont());
    const int drop = metrics.ascent() - QFontMetrics(m_layout.font()).ascent();
    m_layout.setText(text);
    m_layout.beginLayout();
    while (m_layout.lineCount() <= m_maxLines) {
        QTextLine line = m_layout.createLine();
        if (!line.isValid())
            break;
        line.setLineWidth(hugsText() ? QWIDGETSIZE_MAX : width());
        line.setPosition(QPointF(0, drop + line.lineNumber() * metrics.height()));
    }
    m_layout.endLayout();
    return m_layout.lineCount();
}

/// A number that is cut short would read as another number, so a figure shrinks to fit instead.
QFont TextLabel::fittedFont() const {
    QFont fitted = lookFont();
    while (m_look == Look::Figure && fitted.pixelSize() > 9 &&
           QFontMetrics(fitted).horizontalAdvance(m_text) >= width())
        fitted.setPixelSize(fitted.pixelSize() - 1);
    return fitted;
}

void TextLabel::layOut() {
    m_layout.setFont(fittedFont());
    const QFontMetrics metrics(m_layout.font());
    if (breakLines(m_unbroken) > m_maxLines) {
        const int lastStart = m_layout.lineAt(m_maxLines - 1).textStart();
        breakLines(m_unbroken.left(lastStart) +
                   metrics.elidedText(m_unbroken.mid(lastStart), Qt::ElideRight, width() - 1));
    }
    QSize hint(hugsText() ? metrics.horizontalAdvance(m_text) + 1 : 0,
               std::clamp(m_layout.lineCount(), 1, m_maxLines) * QFontMetrics(lookFont()).height());
    if (isPadded())
        hint += labelPadding * 2;
    if (m_look == Look::Hint)
        hint.rheight() += 3; // Lifts it level with the tabs' titles.
    if (std::exchange(m_hint, hint) != hint)
        updateGeometry();
    update();
}

} // namespace inferplan

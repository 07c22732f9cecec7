#include "app/widgets/foldbutton.h"

#include "app/widgets/qttext.h"
#include "app/widgets/theme.h"

#include <QPainter>
#include <QSettings>

namespace inferplan {

FoldButton::FoldButton(QWidget* parent) : QToolButton(parent) {
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void FoldButton::fold(QWidget* body, bool openAtFirst) {
    const QString key = "sections/" + objectName();
    setChecked(QSettings().value(key, openAtFirst).toBool());
    body->setVisible(isChecked());
    connect(this, &QToolButton::toggled, body, [body, key](bool open) {
        body->setVisible(open);
        QSettings().setValue(key, open);
    });
}

void FoldButton::setSummary(const QString& summary) {
    if (std::exchange(m_summary, summary) == summary)
        return;
    setAccessibleDescription(summary);
    setToolTip(plainTooltip(summary));
    update();
}

QSize FoldButton::sizeHint() const {
    return {120, fontMetrics().height() + 14};
}

void FoldButton::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (y() > height() / 2)
        painter.fillRect(QRect(0, 0, width(), 1), borderColor(palette()));
    painter.setRenderHint(QPainter::Antialiasing);
    if (hasFocus()) {
        painter.setPen(palette().color(QPalette::Highlight));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 2.5, -0.5, -2.5), 3, 3);
    }
    const QPolygonF chevron = isChecked() ? QPolygonF{{-4, -2}, {0, 2}, {4, -2}} : QPolygonF{{-2, -4}, {2, 0}, {-2, 4}};
    painter.setPen(QPen(mutedColor(palette()), 1.5));
    painter.drawPolyline(chevron.translated(8, height() / 2.0));

    QFont bold = font();
    bold.setBold(true);
    const QRect words = rect().adjusted(18, 0, -2, 0);
    const int room = words.width() - QFontMetrics(bold).horizontalAdvance(text()) - 10;
    QString summary = m_summary; // It loses whole phrases before it is cut within a word.
    while (summary.contains(", ") && fontMetrics().horizontalAdvance(summary) > room)
        summary.truncate(summary.lastIndexOf(", "));
    if (!isChecked())
        painter.drawText(words, Qt::AlignRight | Qt::AlignVCenter,
                         fontMetrics().elidedText(summary, Qt::ElideRight, room));
    painter.setFont(bold);
    painter.setPen(palette().color(QPalette::WindowText));
    painter.drawText(words, Qt::AlignLeft | Qt::AlignVCenter, text());
}

} // namespace inferplan

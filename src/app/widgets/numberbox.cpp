#include "app/widgets/numberbox.h"

#include "app/widgets/qttext.h"
#include "io/table/numbers.h"
#include "present/format.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QToolTip>

#include <cmath>

namespace inferplan {
namespace {

/// Where the comma is the decimal mark, "1,500" would be read as 1.5, so a space stands between the thousands.
QString boxDigits(double value, int digits, const QLocale& locale) {
    QString text = toQt(formatNumber(value, digits));
    return locale.decimalPoint() == "," ? text.replace(u',', QChar::Nbsp) : text;
}

} // namespace

std::optional<double> parseTypedNumber(QString text, const QLocale& locale) {
    const std::string typed = text.remove(u'_').simplified().toStdString();
    std::optional<WrittenNumber> written = readNumber(typed);
    const double multiplier = written ? takeMultiplier(written->unit) : 1;
    if (!written || !written->unit.empty())
        return std::nullopt;
    const bool hasDecimalComma = locale.decimalPoint() == "," && text.contains(u',') && written->withComma;
    const double value =
        multiplier * (hasDecimalComma || !written->withPoint ? *written->withComma : *written->withPoint);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

NumberBox::NumberBox(QWidget* parent) : QAbstractSpinBox(parent) {
    lineEdit()->setAcceptDrops(false); // A file dropped here is for the window.
    connect(this, &QAbstractSpinBox::editingFinished, this, &NumberBox::commit);
    connect(lineEdit(), &QLineEdit::textEdited, this, [this] { m_typing = true; });
}

void NumberBox::setEmptyText(const QString& text) {
    m_emptyText = text;
    lineEdit()->setPlaceholderText(text);
}

void NumberBox::showValue(std::optional<double> value) {
    const bool changed = std::exchange(m_value, value) != value;
    if (changed || !m_typing)
        showText();
}

void NumberBox::stepBy(int steps) {
    commit();
    std::optional<double> next = m_value;
    for (int count = 0; count < std::abs(steps); ++count) {
        const double from = next.value_or(0);
        const bool mayClear = !m_emptyText.isEmpty();
        // One step is a unit of the second digit, so that it suits 0.5 as well as 50,000.
        double step = from > 0 ? std::pow(10, std::floor(std::log10(from * (steps > 0 ? 1.0001 : 0.9999))) - 1) : 1;
        step = m_bounds.whole ? std::max(step, 1.0) : step;
        const double stepped = steps > 0 ? std::floor(from / step + 1e-6) + 1 : std::ceil(from / step - 1e-6) - 1;
        const double rounded = QString::number(stepped * step, 'g', 10).toDouble();
        if (rounded < m_bounds.low && steps < 0 && mayClear)
            next.reset();
        else
            next = std::clamp(rounded, m_bounds.low, m_bounds.high);
    }
    if (next != m_value)
        emit edited(next);
}

QSize NumberBox::sizeHint() const {
    return {fontMetrics().horizontalAdvance(u'0') * 12, QAbstractSpinBox::sizeHint().height()};
}

bool NumberBox::event(QEvent* event) {
    // With nothing typed to take back, undo and redo belong to the document.
    if (event->type() == QEvent::ShortcutOverride && !m_typing) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo))
            return false;
    }
    if (event->type() == QEvent::KeyPress && m_typing && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        showText();
        return true;
    }
    return QAbstractSpinBox::event(event);
}

void NumberBox::focusInEvent(QFocusEvent* event) {
    m_hasCursor = true;
    showValue(m_value);
    QAbstractSpinBox::focusInEvent(event);
}

void NumberBox::focusOutEvent(QFocusEvent* event) {
    QAbstractSpinBox::focusOutEvent(event);
    m_hasCursor = event->reason() == Qt::PopupFocusReason; // Its own menu can still cut and paste.
    showValue(m_value);
}

QAbstractSpinBox::StepEnabled NumberBox::stepEnabled() const {
    StepEnabled enabled = StepNone;
    enabled.setFlag(StepUpEnabled, !m_value || *m_value < m_bounds.high);
    enabled.setFlag(StepDownEnabled, m_value && (*m_value > m_bounds.low || !m_emptyText.isEmpty()));
    return enabled;
}

void NumberBox::commit() {
    if (!m_typing)
        return;
    QString typed = text().trimmed();
    if (!m_unit.isEmpty() && typed.endsWith(m_unit, Qt::CaseInsensitive))
        typed.chop(m_unit.size());
    const std::optional<double> number = parseTypedNumber(typed, locale());
    showText();
    if (!m_emptyText.isEmpty() && (typed.isEmpty() || typed.compare(m_emptyText, Qt::CaseInsensitive) == 0)) {
        emit edited(std::nullopt);
    } else if (number && *number >= m_bounds.low && *number <= m_bounds.high &&
               (!m_bounds.whole || *number == std::floor(*number))) {
        emit edited(number);
    } else {
        const QString message =
            m_bounds.whole ? tr("Enter a whole number from %1 to %2.") : tr("Enter a number from %1 to %2.");
        const QString high = (boxDigits(m_bounds.high, 6, locale()) + u' ' + m_unit).trimmed();
        // Queued, since the key or the change of focus that ended the edit would hide the tip at once.
        QMetaObject::invokeMethod(
            this,
            [this, tip = message.arg(boxDigits(m_bounds.low, 6, locale()), high)] {
                QToolTip::showText(mapToGlobal(QPoint(0, height() / 2)), tip, this, {}, 4000);
            },
            Qt::QueuedConnection);
    }
}

void NumberBox::showText() {
    QString shown = m_value ? boxDigits(*m_value, 4, locale()) : QString();
    // Separators would get in the way of editing: deleting the last digit of "10,000" would leave a decimal comma.
    if (m_hasCursor)
        shown.remove(u',').remove(QChar::Nbsp);
    if (m_value && !m_unit.isEmpty())
        shown += u' ' + m_unit;
    if (std::exchange(m_typing, false) || shown != text())
        lineEdit()->setText(shown);
}

} // namespace inferplan

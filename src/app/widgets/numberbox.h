#pragma once

#include <QAbstractSpinBox>

#include <optional>

namespace inferplan {

/// A box for a number. Unlike QDoubleSpinBox, it never rounds or clamps the value that it is shown, and it says why it
/// refuses one that is typed. It separates the thousands, except while it has the focus.
class NumberBox : public QAbstractSpinBox {
    Q_OBJECT
    Q_PROPERTY(QString unit MEMBER m_unit WRITE setUnit)
    Q_PROPERTY(QString emptyText MEMBER m_emptyText WRITE setEmptyText)

public:
    struct Bounds {
        double low = 0;
        double high = 1e9;
        bool whole = false;
    };

    explicit NumberBox(QWidget* parent = nullptr);

    void setUnit(const QString& unit) { m_unit = unit; }
    /// Lets the box be cleared, and names what that means.
    void setEmptyText(const QString& text);
    void setBounds(Bounds bounds) { m_bounds = bounds; }

    void showValue(std::optional<double> value);
    [[nodiscard]] std::optional<double> value() const { return m_value; }

    void stepBy(int steps) override;
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

signals:
    /// Only ever by the user.
    void edited(std::optional<double> value);

protected:
    bool event(QEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    [[nodiscard]] StepEnabled stepEnabled() const override;

private:
    void commit();
    void showText();

    std::optional<double> m_value;
    bool m_typing = false;
    bool m_hasCursor = false;
    Bounds m_bounds;
    QString m_unit;
    QString m_emptyText;
};

/// Reads "1500", "1,500", "1 500", "1.5k" and "0,5". A comma before three digits is a decimal one only if the user's
/// locale writes it so.
[[nodiscard]] std::optional<double> parseTypedNumber(QString text, const QLocale& locale);

} // namespace inferplan

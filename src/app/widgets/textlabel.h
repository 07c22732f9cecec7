#pragma once

#include "present/chart.h"

#include <QTextLayout>
#include <QWidget>

namespace inferplan {

enum class Tone;

/// Plain text that never widens its layout. What does not fit its lines is cut short and given whole in the tooltip.
class TextLabel : public QWidget {
    Q_OBJECT
    Q_PROPERTY(Look look MEMBER m_look WRITE setLook)
    Q_PROPERTY(int maxLines MEMBER m_maxLines WRITE setMaxLines)
    Q_PROPERTY(QString text READ text WRITE setText)

public:
    /// A Name, a Badge and a Hint are as wide as their text.
    enum class Look { Body, Small, Muted, Strong, Name, Headline, Figure, Badge, Hint };
    Q_ENUM(Look)

    explicit TextLabel(QWidget* parent = nullptr);

    void setLook(Look look);
    void setMaxLines(int lines);
    void setText(const QString& text) { setTextAndAside(text, {}); }
    /// The aside follows the text in a muted colour.
    void setTextAndAside(const QString& text, const QString& aside);
    void setTone(Tone tone);
    void setRole(Role role);
    void setExplanation(const QString& explanation);

    [[nodiscard]] QString text() const { return m_text; }
    /// Returns the width that a text would take on one line of this label.
    [[nodiscard]] int widthOf(const QString& text) const {
        return QFontMetrics(lookFont()).horizontalAdvance(text) + 2;
    }
    [[nodiscard]] int lineHeight() const { return QFontMetrics(lookFont()).height(); }
    [[nodiscard]] bool isCutShort() const { return m_layout.text() != m_unbroken; }

    [[nodiscard]] QSize sizeHint() const override { return m_hint; }
    [[nodiscard]] QSize minimumSizeHint() const override { return m_hint; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QFont lookFont() const;
    [[nodiscard]] QFont fittedFont() const;
    [[nodiscard]] QColor color() const;
    [[nodiscard]] bool hugsText() const { return m_look == Look::Name || isPadded(); }
    [[nodiscard]] bool isPadded() const { return m_look == Look::Badge || m_look == Look::Hint; }
    int breakLines(const QString& text);
    void layOut();

    QString m_text;
    QString m_unbroken; ///< The text as it is laid out.
    qsizetype m_asideStart = 0;
    QString m_explanation;
    Look m_look = Look::Body;
    Tone m_tone{};
    std::optional<Role> m_role;
    int m_maxLines = 1;
    QTextLayout m_layout;
    QSize m_hint;
};

} // namespace inferplan

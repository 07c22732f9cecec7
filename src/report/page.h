#pragma once

#include "present/chart.h"

#include <QColor>
#include <QFont>
#include <QRectF>
#include <QStringList>
#include <QTransform>

#include <variant>

class QPainter;

namespace inferplan {

// Lengths are in pixels at 96 dots per inch.

namespace ink {
constexpr QColor text{0x1f, 0x24, 0x2b};
constexpr QColor muted{0x5c, 0x64, 0x70};
constexpr QColor accent{0x16, 0x46, 0x6e};
constexpr QColor rule{0xd9, 0xdd, 0xe3};
constexpr QColor tint{0xea, 0xf2, 0xf9};
constexpr QColor shade{0xf4, 0xf5, 0xf7};
} // namespace ink

class TextStyle {
public:
    enum class Face { Regular, Bold, Monospace };

    explicit TextStyle(int size, Face face = Face::Regular, QColor color = ink::text);

    [[nodiscard]] QFont fontFor(const QString& text) const;
    [[nodiscard]] QColor color() const { return m_color; }
    [[nodiscard]] double lineHeight() const { return m_font.pixelSize() * 1.4; }
    [[nodiscard]] double widthOf(const QString& line) const;
    /// Breaks between words, and within one only when it is wider than the whole line.
    [[nodiscard]] QStringList wrap(const std::string& text, double width) const;

private:
    QFont m_font;
    QColor m_color;
};

struct TextLine {
    QPointF topLeft;
    QString text;
    TextStyle style;
};

struct Fill {
    QRectF rect;
    QColor color;
};

struct PlacedChart {
    QRectF rect;
    const Chart* chart = nullptr;
};

/// It applies to whatever follows it on the page, in place of any before it.
struct Zoom {
    QTransform transform;
};

/// What is to be painted on one page, from back to front.
using Page = std::vector<std::variant<TextLine, Fill, PlacedChart, Zoom>>;

void paintPage(QPainter& painter, const Page& page);

/// Returns each character on the pages that no installed font can draw, once.
[[nodiscard]] QStringList undrawableCharacters(const std::vector<Page>& pages);

} // namespace inferplan

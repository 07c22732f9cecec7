#include "charts/annotations.h"

#include "charts/labelplacer.h"
#include "charts/marks.h"
#include "charts/textfit.h"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>

namespace inferplan {
namespace {

constexpr double markerRadius = 5.5;
constexpr double dotRadius = 3.5;

QRectF squareAround(QPointF centre, double radius) {
    return {centre - QPointF(radius, radius), centre + QPointF(radius, radius)};
}

bool guideIsInView(const QRectF& rect, const Frame& frame) {
    return rect.adjusted(-0.5, -0.5, 0.5, 0.5).intersects(frame.area);
}

void avoidSeries(LabelPlacer& placer, const Series& series, const Frame& frame) {
    std::optional<QPointF> previous;
    for (const ChartPoint& point : series.points) {
        const auto pixel = point.y ? std::optional(frame.toPixel(point.x, *point.y)) : std::nullopt;
        if (pixel && series.mark == Mark::Dots) {
            placer.avoid(squareAround(*pixel, dotRadius));
        } else if (pixel && previous) {
            const QPointF corner = series.mark == Mark::Steps ? QPointF(pixel->x(), previous->y()) : *previous;
            placer.avoid(QLineF(*previous, corner));
            placer.avoid(QLineF(corner, *pixel));
        }
        previous = pixel;
    }
}

LabelPlacer placerFor(const Chart& chart, const Frame& frame, const std::vector<BarShape>& bars) {
    LabelPlacer placer(frame.area);
    for (const Series& series : chart.series) {
        if (series.mark != Mark::Bars && series.mark != Mark::Columns)
            avoidSeries(placer, series, frame);
    }
    for (const BarShape& bar : bars)
        placer.avoid(bar.rect & frame.area);
    for (const Guide& guide : chart.guides) {
        if (const QRectF rect = guideRect(guide, frame); rect.isEmpty())
            placer.avoid(QLineF(rect.topLeft(), rect.bottomRight()));
    }
    for (const Marker& marker : chart.markers)
        placer.reserve(squareAround(frame.toPixel(marker.x, marker.y), markerRadius - 1));
    return placer;
}

std::vector<QRectF> spotsAround(QPointF centre, QSizeF size) {
    constexpr QPointF directions[] = {{0, -1}, {0, 1}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}, {1, 0}, {-1, 0}};
    std::vector<QRectF> spots;
    for (const double gap : {markerRadius + 2, markerRadius + 10}) {
        for (const QPointF direction : directions) {
            QRectF spot({}, size);
            spot.moveCenter(
                centre + QPointF(direction.x() * (size.width() / 2 + gap), direction.y() * (size.height() / 2 + gap)));
            spots.push_back(spot);
        }
    }
    return spots;
}

std::vector<QRectF> spotsAlong(const QRectF& guide, Guide::Across across, QSizeF size) {
    constexpr int stations = 12;
    std::vector<QRectF> spots;
    for (int station = 0; station <= stations; ++station) {
        const double share = static_cast<double>(station) / stations;
        if (across == Guide::Across::X) {
            const double top = guide.top() + share * (guide.height() - size.height());
            if (guide.width() > size.width())
                spots.emplace_back(QPointF(guide.center().x() - size.width() / 2, top), size);
            spots.emplace_back(QPointF(guide.right() + 4, top), size);
            spots.emplace_back(QPointF(guide.left() - 4 - size.width(), top), size);
        } else {
            const double left = guide.left() + 3 + share * (guide.width() - size.width());
            spots.emplace_back(QPointF(left, guide.top() - 2 - size.height()), size);
            spots.emplace_back(QPointF(left, guide.bottom() + 2), size);
        }
    }
    return spots;
}

/// A bar's note follows its end. Where a guide or the edge is in the way, it lies within the end of the bar, or else
/// beyond the guide.
QRectF barNoteRect(const QRectF& bar, QSizeF size, const Chart& chart, const Frame& frame) {
    const double end = std::min(bar.right(), frame.area.right());
    std::vector<double> lines;
    for (const Guide& guide : chart.guides) {
        if (guide.across == Guide::Across::X && !guide.to)
            lines.push_back(guideRect(guide, frame).left());
    }
    std::vector<double> lefts{end + 2, end - 3 - size.width()};
    for (const double line : lines)
        lefts.push_back(line < end ? line - 3 - size.width() : line + 2);
    const auto isClear = [&](double left) {
        const double right = left + size.width();
        return left >= bar.left() && right <= frame.area.right() &&
               std::ranges::none_of(lines, [=](double line) { return line > left - 1 && line < right + 1; });
    };
    const auto clear = std::ranges::find_if(lefts, isClear);
    const double left = clear != lefts.end() ? *clear : std::min(end + 2, frame.area.right() - size.width());
    return {QPointF(left, bar.center().y() - size.height() / 2), size};
}

void paintDots(QPainter& painter, const Series& series, const Frame& frame, const ChartTheme& theme) {
    QColor color = theme.color(series.role);
    color.setAlpha(205);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    for (const ChartPoint& point : series.points) {
        if (const QPointF pixel = frame.toPixel(point.x, point.y.value_or(0)); point.y && frame.shows(pixel))
            paintSymbol(painter, pixel, dotRadius, series.role);
    }
}

} // namespace

std::vector<PlacedLabel> placeLabels(const Chart& chart, const Frame& frame, const QFont& font) {
    const QFontMetricsF metrics(font);
    const std::vector<BarShape> bars = barShapes(chart, frame);
    LabelPlacer placer = placerFor(chart, frame, bars);
    std::vector<PlacedLabel> labels;
    const auto add = [&](const std::string& words, Role role, const auto& rectFor) {
        const QString text = fitText(font, words, frame.area.width() - 8);
        if (text.isEmpty())
            return;
        if (const QRectF rect = rectFor(QSizeF(textWidth(font, text) + 6, metrics.height())); !rect.isEmpty())
            labels.push_back({rect, text, role});
    };
    for (const BarShape& bar : bars) {
        if (bar.series->mark == Mark::Bars && bar.rect.intersects(frame.area))
            add(bar.point->note, bar.series->role, [&](QSizeF size) {
                size.setHeight(std::min(size.height(), bar.rect.height() + 1));
                const QRectF rect = barNoteRect(bar.rect, size, chart, frame);
                placer.reserve(rect);
                return rect;
            });
    }
    for (const Marker& marker : chart.markers) {
        if (const QPointF pixel = frame.toPixel(marker.x, marker.y); frame.shows(pixel))
            add(marker.label, marker.role, [&](QSizeF size) { return placer.place(spotsAround(pixel, size)); });
    }
    for (const Guide& guide : chart.guides) {
        if (const QRectF rect = guideRect(guide, frame); guideIsInView(rect, frame))
            add(guide.label, guide.role,
                [&](QSizeF size) { return placer.place(spotsAlong(rect, guide.across, size)); });
    }
    return labels;
}

void paintAnnotations(QPainter& painter, const Chart& chart, const Frame& frame, const ChartTheme& theme) {
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Guide& guide : chart.guides) {
        if (const QRectF rect = guideRect(guide, frame); rect.isEmpty() && guideIsInView(rect, frame)) {
            QPen pen = theme.pen(guide.role);
            pen.setWidthF(1);
            painter.setPen(pen);
            painter.drawLine(rect.topLeft(), rect.bottomRight());
        }
    }
    for (const Series& series : chart.series) {
        if (series.mark == Mark::Dots)
            paintDots(painter, series, frame, theme);
    }
    const std::vector<PlacedLabel> labels = placeLabels(chart, frame, theme.font);
    QColor backing = theme.background;
    backing.setAlpha(225);
    for (const PlacedLabel& label : labels)
        painter.fillRect(label.rect, backing);
    painter.setFont(theme.font);
    for (const PlacedLabel& label : labels) {
        painter.setPen(label.role == Role::Neutral ? theme.muted() : theme.color(label.role));
        painter.drawText(label.rect, Qt::AlignCenter | Qt::TextDontClip, label.text);
    }
    painter.setPen(QPen(theme.background, 1.5));
    for (const Marker& marker : chart.markers) {
        painter.setBrush(theme.color(marker.role));
        if (const QPointF pixel = frame.toPixel(marker.x, marker.y); frame.shows(pixel))
            paintSymbol(painter, pixel, markerRadius, marker.role);
    }
}

} // namespace inferplan

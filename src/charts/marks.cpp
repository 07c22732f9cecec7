#include "charts/marks.h"

#include <QPainter>

#include <algorithm>
#include <map>

namespace inferplan {
namespace {

using BarSlots = std::map<double, std::vector<BarShape>>;

/// The pixels between a slot and its nearest neighbour.
double roomAround(const BarSlots& all, BarSlots::const_iterator slot, const Span& span, double length) {
    const auto distanceTo = [&](double other) {
        return std::abs(span.positionOf(other) - span.positionOf(slot->first)) * length;
    };
    double room = all.size() == 1 ? distanceTo(slot->first + 1) : length;
    if (slot != all.begin())
        room = std::min(room, distanceTo(std::prev(slot)->first));
    if (std::next(slot) != all.end())
        room = std::min(room, distanceTo(std::next(slot)->first));
    return room;
}

BarSlots barSlots(const Chart& chart, Mark mark) {
    BarSlots result;
    for (const Series& series : chart.series) {
        for (const ChartPoint& point : series.points) {
            if (series.mark == mark && point.y)
                result[mark == Mark::Bars ? *point.y : point.x].push_back({&series, &point, {}});
        }
    }
    return result;
}

void addBarShapes(std::vector<BarShape>& shapes, const Chart& chart, const Frame& frame, Mark mark) {
    const bool level = mark == Mark::Bars;
    const BarSlots all = barSlots(chart, mark);
    const QPointF origin = frame.toPixel(0, 0);
    for (auto slot = all.begin(); slot != all.end(); ++slot) {
        const double room = level ? roomAround(all, slot, frame.view.y, frame.area.height())
                                  : roomAround(all, slot, frame.view.x, frame.area.width());
        const auto count = static_cast<double>(slot->second.size());
        const double thickness = std::clamp(room * 0.84 / count, 1.0, level ? 22.0 : 48.0);
        double offset = -thickness * count / 2;
        for (BarShape shape : slot->second) {
            const QPointF end = frame.toPixel(shape.point->x, *shape.point->y);
            const double drawn = thickness > 4 ? thickness - 1 : thickness;
            shape.rect = level ? QRectF(origin.x(), end.y() + offset, std::max(end.x() - origin.x(), 1.0), drawn)
                               : QRectF(end.x() + offset, end.y(), drawn, origin.y() - end.y()).normalized();
            shapes.push_back(shape);
            offset += thickness;
        }
    }
}

void paintCells(QPainter& painter, const Chart& chart, const Frame& frame, bool dark) {
    const HeatMap& map = *chart.heatMap;
    const Span scale = heatSpan(map);
    const std::vector<double> xs = cellEdges(map.xs, chart.x.logarithmic);
    const std::vector<double> ys = cellEdges(map.ys, chart.y.logarithmic);
    for (std::size_t row = 0; row < std::min(map.values.size(), map.ys.size()); ++row) {
        for (std::size_t column = 0; column < std::min(map.values[row].size(), map.xs.size()); ++column) {
            const std::optional<double>& value = map.values[row][column];
            if (!value)
                continue;
            // Whole pixels that overlap by one leave no seams, on screen or in a PDF viewer.
            const QRect cell(frame.toPixel(xs[column], ys[row + 1]).toPoint(),
                             frame.toPixel(xs[column + 1], ys[row]).toPoint());
            painter.fillRect(cell.normalized(), heatColor(scale.positionOf(*value), dark));
        }
    }
}

void paintStrips(QPainter& painter, const Chart& chart, const Frame& frame, const ChartTheme& theme) {
    constexpr double halfHeight = 0.15;
    for (const Series& series : chart.series) {
        for (std::size_t index = 1; series.mark == Mark::Strips && index < series.points.size(); ++index) {
            const ChartPoint& from = series.points[index - 1];
            const ChartPoint& to = series.points[index];
            if (!from.y || !to.y)
                continue;
            QRectF strip = QRectF(frame.toPixel(from.x, *from.y - halfHeight), frame.toPixel(to.x, *to.y + halfHeight))
                               .normalized();
            strip.setWidth(std::max(strip.width(), 1.5)); // The briefest stretch stays visible.
            painter.fillRect(strip & frame.area, theme.color(series.role));
        }
    }
}

} // namespace

std::vector<BarShape> barShapes(const Chart& chart, const Frame& frame) {
    std::vector<BarShape> shapes;
    addBarShapes(shapes, chart, frame, Mark::Bars);
    addBarShapes(shapes, chart, frame, Mark::Columns);
    return shapes;
}

void paintAreas(QPainter& painter, const Chart& chart, const Frame& frame, const ChartTheme& theme) {
    if (chart.heatMap)
        paintCells(painter, chart, frame, theme.dark);
    for (const Guide& guide : chart.guides) {
        if (const QRectF band = guideRect(guide, frame); !band.isEmpty()) {
            QColor tint = theme.color(guide.role);
            tint.setAlpha(34);
            painter.fillRect(band & frame.area, tint);
        }
    }
    paintStrips(painter, chart, frame, theme);
    for (const BarShape& shape : barShapes(chart, frame))
        painter.fillRect(shape.rect & frame.area, theme.color(shape.series->role));
}

void paintSymbol(QPainter& painter, QPointF centre, double radius, Role role) {
    const double r = radius;
    if (role == Role::Cpu) {
        painter.drawRect(QRectF(centre - QPointF(r, r) * 0.88, centre + QPointF(r, r) * 0.88));
    } else if (role == Role::CpuAlternative) {
        const QPolygonF diamond{{-1.2 * r, 0}, {0, -1.2 * r}, {1.2 * r, 0}, {0, 1.2 * r}};
        painter.drawPolygon(diamond.translated(centre));
    } else if (role == Role::GpuAlternative) {
        const QPolygonF triangle{{-1.15 * r, 0.9 * r}, {0, -1.2 * r}, {1.15 * r, 0.9 * r}};
        painter.drawPolygon(triangle.translated(centre));
    } else {
        painter.drawEllipse(centre, r, r);
    }
}

QRectF guideRect(const Guide& guide, const Frame& frame) {
    const double end = guide.to.value_or(guide.at);
    const QRectF corners = QRectF(frame.toPixel(guide.at, guide.at), frame.toPixel(end, end)).normalized();
    if (guide.across == Guide::Across::X)
        return {corners.left(), frame.area.top(), corners.width(), frame.area.height()};
    return {frame.area.left(), corners.top(), frame.area.width(), corners.height()};
}

} // namespace inferplan

#include "charts/scale.h"

#include "i18n/phrase.h"
#include "present/traffic/trafficnames.h"

#include <QLocale>

#include <algorithm>
#include <cmath>
#include <limits>

namespace inferplan {
namespace {

/// The smallest and largest of the values that an axis can show.
struct Extent {
    const Axis& axis;
    double low = std::numeric_limits<double>::max();
    double high = std::numeric_limits<double>::lowest();

    void add(std::optional<double> value) {
        if (!value || !std::isfinite(*value) || (axis.logarithmic && *value <= 0))
            return;
        low = std::min(low, *value);
        high = std::max(high, *value);
    }

    void addCells(const std::vector<double>& centres) {
        for (const double edge : cellEdges(centres, axis.logarithmic))
            add(edge);
    }

    /// The margins are shares of the span, added at each end that the axis leaves open.
    [[nodiscard]] Span span(double marginBelow, double marginAbove) {
        if (!axis.categories.empty())
            return {-0.5, static_cast<double>(axis.categories.size()) - 0.5};
        if (low > high)
            add(1);
        const auto usable = [this](std::optional<double> end) { return end && (!axis.logarithmic || *end > 0); };
        Span tight{usable(axis.from) ? *axis.from : low, usable(axis.to) ? *axis.to : high, axis.logarithmic};
        if (tight.to <= tight.from)
            tight.to = tight.from > 0 ? tight.from * 2 : tight.from + 1;
        Span result = tight.part(-marginBelow, 1 + marginAbove);
        if (usable(axis.from) || (tight.from >= 0 && result.from < 0))
            result.from = usable(axis.from) ? tight.from : 0;
        if (usable(axis.to))
            result.to = tight.to;
        return result;
    }
};

void addSeriesExtent(const Series& series, Extent& x, Extent& y) {
    for (const ChartPoint& point : series.points) {
        x.add(point.x);
        y.add(point.y);
        if (series.mark == Mark::Columns && !x.axis.logarithmic && x.axis.notation == Notation::Whole) {
            x.add(point.x - 0.5);
            x.add(point.x + 0.5);
        }
    }
    if (series.mark == Mark::Columns)
        y.add(0);
    if (series.mark == Mark::Bars)
        x.add(0);
}

QString digitsOf(double value, int significant) {
    const int magnitude = value == 0 ? 0 : static_cast<int>(std::floor(std::log10(std::abs(value))));
    const int decimals = std::clamp(significant - 1 - magnitude, 0, 12);
    QString text = QLocale(QLocale::English).toString(value, 'f', decimals);
    while (text.contains(u'.') && (text.endsWith(u'0') || text.endsWith(u'.')))
        text.chop(1);
    return text;
}

QString tickText(const Axis& axis, double value, double largest) {
    if (axis.notation == Notation::Share)
        return digitsOf(value * 100, 6) + u'%';
    QString text = digitsOf(value, 7);
    if (std::abs(value) >= 1e6)
        text = digitsOf(value / 1e6, 7) + u'M';
    else if (std::abs(value) >= 1e3 && largest >= 1e4 && std::fmod(value, 100) == 0)
        text = digitsOf(value / 1e3, 7) + u'k';
    if (axis.notation != Notation::Dollars)
        return text;
    const bool lacksCent = value < 1e3 && text.size() > 2 && text.at(text.size() - 2) == u'.';
    return QString::fromStdString(axis.currencySign) + text + (lacksCent ? "0" : "");
}

std::vector<double> evenTicks(double low, double high, int most, bool whole) {
    const double rough = (high - low) / most;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    double step = decade * 10;
    for (const double multiple : {5.0, 2.0, 1.0}) {
        if (multiple * decade >= rough * 0.9)
            step = multiple * decade;
    }
    step = whole ? std::max(step, 1.0) : step;
    std::vector<double> values;
    const double first = std::ceil(low / step - 1e-9);
    for (int index = 0; index <= 2 * most && (first + index) * step <= high + step * 1e-9; ++index)
        values.push_back((first + index) * step + 0.0); // Adding zero turns -0 into 0.
    // A lone tick gives an axis no scale.
    return values.size() < 2 && most < 4 ? evenTicks(low, high, most + 1, whole) : values;
}

/// A clock is read in quarters, halves and sixes, and a long replay in days.
std::vector<Tick> clockTicks(double low, double high, int most) {
    constexpr double day = 24;
    constexpr double steps[] = {1.0 / 60, 5.0 / 60, 0.25, 0.5, 1, 2, 3, 6, 12};
    const double rough = (high - low) / most;
    const auto* const fitting = std::ranges::lower_bound(steps, rough);
    const double step = fitting == std::end(steps) ? day * std::ceil(rough / day) : *fitting;
    const double first = std::ceil(std::max(low, 0.0) / step - 1e-9);
    std::vector<Tick> ticks;
    for (int index = 0; (first + index) * step <= high + 1e-9; ++index) {
        const double value = (first + index) * step;
        const bool startsDay = high > day + 1e-9 && std::abs(std::remainder(value, day)) < 1e-6;
        ticks.push_back({value, QString::fromStdString(startsDay ? phrase("Day {}", std::lround(value / day) + 1)
                                                                 : timeOfDay(hours(value)))});
    }
    return ticks;
}

std::vector<double> powerTicks(double low, double high, double base, std::initializer_list<double> multiples) {
    std::vector<double> values;
    const auto exponentOf = [base](double value) { return static_cast<int>(std::log(value) / std::log(base)); };
    for (int exponent = exponentOf(low) - 1; exponent <= exponentOf(high) + 1; ++exponent) {
        for (const double multiple : multiples) {
            const double value = multiple * std::pow(base, exponent);
            if (value >= low * (1 - 1e-9) && value <= high * (1 + 1e-9))
                values.push_back(value);
        }
    }
    return values;
}

std::vector<double> logTicks(double low, double high, int most, bool whole) {
    // Batch sizes are thought of in doublings, and everything else in tens.
    const bool doublings = whole && high <= 8192;
    low = whole ? std::max(low, 1.0) : low;
    const double base = doublings ? 2 : 10;
    std::vector<double> values = doublings ? powerTicks(low, high, base, {1}) : powerTicks(low, high, base, {1, 2, 5});
    if (values.size() < 3 && high > low)
        return evenTicks(low, high, std::min(most, 4), whole);
    if (!doublings && std::ssize(values) > most + 1)
        values = powerTicks(low, high, base, {1, 3});
    for (int stride = 1; std::ssize(values) > most + 1; ++stride)
        values = powerTicks(low, high, std::pow(base, stride), {1});
    return values;
}

} // namespace

double Span::positionOf(double value) const {
    if (!logarithmic)
        return (value - from) / (to - from);
    return value > 0 ? std::log(value / from) / std::log(to / from) : -1;
}

double Span::valueAt(double position) const {
    return logarithmic ? from * std::pow(to / from, position) : std::lerp(from, to, position);
}

QPointF Frame::toPixel(double x, double y) const {
    constexpr double farOutside = 1000; // Keeps pixels within what a painter can take.
    return {area.left() + std::clamp(view.x.positionOf(x), -farOutside, farOutside) * area.width(),
            area.bottom() - std::clamp(view.y.positionOf(y), -farOutside, farOutside) * area.height()};
}

QPointF Frame::toValue(QPointF pixel) const {
    return {view.x.valueAt((pixel.x() - area.left()) / area.width()),
            view.y.valueAt((area.bottom() - pixel.y()) / area.height())};
}

Viewport fittedViewport(const Chart& chart) {
    Extent x{chart.x};
    Extent y{chart.y};
    if (chart.heatMap) {
        x.addCells(chart.heatMap->xs);
        y.addCells(chart.heatMap->ys);
        return {x.span(0, 0), y.span(0, 0)};
    }
    double sideMargin = 0;
    for (const Series& series : chart.series) {
        addSeriesExtent(series, x, y);
        if (series.mark == Mark::Dots || series.mark == Mark::Bars || series.mark == Mark::Columns)
            sideMargin = 0.04;
    }
    for (const Guide& guide : chart.guides) {
        Extent& extent = guide.across == Guide::Across::X ? x : y;
        extent.add(guide.at);
        extent.add(guide.to);
    }
    for (const Marker& marker : chart.markers) {
        x.add(marker.x);
        y.add(marker.y);
    }
    Viewport view{x.span(sideMargin, sideMargin), y.span(0.08, 0.12)};
    if (!chart.y.categories.empty())
        std::swap(view.y.from, view.y.to);
    return view;
}

Span heatSpan(const HeatMap& map) {
    Extent extent{map.scale};
    for (const auto& row : map.values) {
        for (const auto& value : row)
            extent.add(value);
    }
    return extent.span(0, 0);
}

std::vector<double> cellEdges(const std::vector<double>& centres, bool logarithmic) {
    if (centres.empty())
        return {};
    if (centres.size() == 1)
        return {centres.front() * 0.5, centres.front() * 1.5 + 0.5};
    const auto along = [&](std::size_t index, double position) {
        return Span{centres[index], centres[index + 1], logarithmic}.valueAt(position);
    };
    std::vector<double> edges{along(0, -0.5)};
    for (std::size_t index = 0; index + 1 < centres.size(); ++index)
        edges.push_back(along(index, 0.5));
    edges.push_back(along(centres.size() - 2, 1.5));
    return edges;
}

std::vector<Tick> ticksFor(const Axis& axis, Span span, int most) {
    std::vector<Tick> ticks;
    ticks.reserve(axis.categories.size());
    for (const std::string& category : axis.categories)
        ticks.push_back({static_cast<double>(ticks.size()), QString::fromStdString(category)});
    const auto [low, high] = std::minmax(span.from, span.to);
    if (!ticks.empty() || !(low < high))
        return ticks;
    const bool whole = axis.notation == Notation::Whole;
    most = std::max(most, 2);
    if (axis.notation == Notation::Clock)
        return clockTicks(low, high, most + 1);
    for (const double value : span.logarithmic ? logTicks(low, high, most, whole) : evenTicks(low, high, most, whole))
        ticks.push_back({value, tickText(axis, value, high)});
    return ticks;
}

QString valueText(const Axis& axis, double value) {
    if (const auto index = std::lround(value); index >= 0 && index < std::ssize(axis.categories))
        return QString::fromStdString(axis.categories[index]);
    if (axis.notation == Notation::Clock)
        return QString::fromStdString(TimeUnit{.startOfDay = Seconds{}}.format(hours(value)));
    QString text = digitsOf(axis.notation == Notation::Whole ? std::round(value) : value, 3);
    if (axis.notation == Notation::Share)
        text = digitsOf(value * 100, 3) + u'%';
    if (axis.notation == Notation::Dollars)
        text = QString::fromStdString(axis.currencySign) +
               (value >= 0.1 && value < 100 ? QString::number(value, 'f', 2) : text);
    return axis.unit.empty() ? text : text + u' ' + QString::fromStdString(axis.unit);
}

} // namespace inferplan

#include "present/profile/curvechart.h"

#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"

#include <algorithm>
#include <set>

namespace inferplan {
namespace {

constexpr int usualLastBatch = 32;

std::set<int> plottedBatches(const BatchCurve& curve) {
    constexpr int steps = 64;
    const int known = curve.knownUpTo().value_or(usualLastBatch);
    const int last = std::max(usualLastBatch, curve.knownUpTo() ? known + known / 4 : known);
    std::set<int> batches{1, known, last};
    for (int batch = 1; batch < last; batch += std::max(1, last / steps))
        batches.insert(batch);
    for (const BatchPoint& point : curve.points())
        batches.insert(point.batch);
    return batches;
}

} // namespace

Chart batchTimeChart(const ServiceCurve& service, Role role) {
    const BatchCurve& curve = service.curve;
    const bool estimated = service.basis == Basis::Estimated;
    const int firstKnown = curve.points().empty() ? 1 : curve.points().front().batch;
    Series known{capitalised(displayName(service.basis)), role};
    Series beyond{phrase("Extrapolated"), role, Mark::FaintLine};
    Series low{phrase("Likely range"), Role::Neutral, Mark::FaintLine};
    Series high{{}, Role::Neutral, Mark::FaintLine};
    Series dots{{}, role, Mark::Dots};
    bool extrapolates = false;
    for (const int batch : plottedBatches(curve)) {
        const double x = batch;
        const double ms = inMilliseconds(curve.time(batch));
        const bool isKnown = estimated || !curve.isExtrapolated(batch);
        const bool joinsBoth = batch == curve.knownUpTo() || (batch == firstKnown && batch > 1);
        extrapolates = extrapolates || !isKnown;
        if (isKnown)
            known.points.push_back({x, ms, formatRate(curve.throughput(batch))});
        beyond.points.push_back({x, !isKnown || joinsBoth ? std::optional(ms) : std::nullopt});
        low.points.push_back({x, ms * service.lowFactor});
        high.points.push_back({x, ms * service.highFactor});
    }
    for (const BatchPoint& point : curve.points())
        dots.points.push_back(
            {1.0 * point.batch, inMilliseconds(point.time), formatRate(curve.throughput(point.batch))});

    Chart chart{.title = phrase("Time of a batch"),
                .x = {.title = phrase("Batch size"), .notation = Notation::Whole, .from = 0},
                .y = {.title = phrase("Batch time (ms)"), .unit = "ms", .from = 0},
                .series = {known}};
    if (extrapolates)
        chart.series.push_back(beyond);
    if (service.lowFactor != service.highFactor)
        chart.series.insert(chart.series.end(), {low, high});
    if (!estimated && !dots.points.empty())
        chart.series.push_back(dots);
    return chart;
}

std::string curveSummary(const BatchCurve& curve, std::string_view item) {
    const int last = std::min(usualLastBatch, curve.knownUpTo().value_or(usualLastBatch));
    std::string alone = phrase("{} at batch 1", formatRate(curve.throughput(1), item));
    if (last == 1)
        return alone;
    return phrase("{}, {} at batch {}", alone, formatRate(curve.throughput(last)), last);
}

} // namespace inferplan

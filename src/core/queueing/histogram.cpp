#include "core/queueing/histogram.h"

namespace inferplan {
namespace {

/// A straight stretch of the cumulative curve may be short in time or hold little of the remaining tail.
bool isTooCoarse(const Distribution::Knot& from, const Distribution::Knot& to) {
    const bool wide = to.time > from.time * 1.005;
    const bool heavy = to.share - from.share > std::clamp(0.15 * (1 - from.share), 5e-6, 0.025);
    return wide && heavy;
}

} // namespace

void Histogram::merge(const Histogram& other) {
    for (std::size_t bin = binOf(other.m_min), last = binOf(other.m_max); bin <= last; ++bin)
        m_bins[bin] += other.m_bins[bin];
    m_count += other.m_count;
    m_sum += other.m_sum;
    m_min = std::min(m_min, other.m_min);
    m_max = std::max(m_max, other.m_max);
}

void Histogram::clear() {
    if (m_count > 0)
        std::fill(&m_bins[binOf(m_min)], &m_bins[binOf(m_max)] + 1, 0);
    m_count = m_sum = m_max = 0;
    m_min = std::numeric_limits<double>::max();
}

Seconds Histogram::lowerEdge(std::size_t bin) const {
    if (bin >= m_bins.size())
        return {m_max};
    const auto edge = std::bit_cast<double>((static_cast<std::int64_t>(bin) + firstKey) << droppedBits);
    return {std::clamp(edge, m_min, m_max)};
}

Seconds Histogram::quantile(double share) const {
    double above = (1 - share) * m_count;
    std::size_t bin = binOf(m_max);
    for (const std::size_t first = binOf(m_min); bin > first && m_bins[bin] <= above; --bin)
        above -= m_bins[bin];
    return lowerEdge(bin + 1) - (lowerEdge(bin + 1) - lowerEdge(bin)) * std::min(1.0, above / m_bins[bin]);
}

Distribution Histogram::distribution() const {
    std::vector<Distribution::Knot> knots{{{m_min}, 0}};
    Distribution::Knot reached = knots.front();
    double counted = 0;
    for (std::size_t bin = binOf(m_min), last = binOf(m_max); bin <= last; ++bin) {
        if (m_bins[bin] == 0)
            continue;
        counted += m_bins[bin];
        const Distribution::Knot next{lowerEdge(bin + 1), std::min(1.0, counted / m_count)};
        if (isTooCoarse(knots.back(), next)) {
            if (reached.share > knots.back().share)
                knots.push_back(reached);
            if (lowerEdge(bin) > reached.time)
                knots.push_back({lowerEdge(bin), reached.share});
        }
        reached = next;
    }
    knots.push_back({{m_max}, 1});
    return {std::move(knots), mean()};
}

} // namespace inferplan

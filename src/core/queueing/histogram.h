#pragma once

#include "core/queueing/distribution.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

namespace inferplan {

/// Counts times in constant memory, in bins at most 0.4 % wide, from a tenth of a microsecond to twelve days.
class Histogram {
public:
    Histogram() : m_bins(binOf(longest) + 1) {}

    void add(double seconds, double weight = 1) {
        m_bins[binOf(seconds)] += weight;
        m_count += weight;
        m_sum += seconds * weight;
        m_min = std::min(m_min, seconds);
        m_max = std::max(m_max, seconds);
    }

    /// Adds the time of each element, and returns how many of them exceed `limit`. Its sums stay in registers, which
    /// makes it about twice as quick as `add`.
    template <class Range, class TimeOf>
    std::size_t addEach(const Range& elements, TimeOf timeOf, double limit) {
        double sum = 0;
        double shortestSeen = m_min;
        double longestSeen = m_max;
        std::size_t above = 0;
        for (const auto& element : elements) {
            const double seconds = timeOf(element);
            m_bins[binOf(seconds)] += 1;
            sum += seconds;
            shortestSeen = std::min(shortestSeen, seconds);
            longestSeen = std::max(longestSeen, seconds);
            above += static_cast<std::size_t>(seconds > limit);
        }
        m_count += static_cast<double>(elements.size());
        m_sum += sum;
        m_min = shortestSeen;
        m_max = longestSeen;
        return above;
    }

    void merge(const Histogram& other);
    void clear();

    [[nodiscard]] double count() const { return m_count; }

    // These need at least one value.
    [[nodiscard]] Seconds mean() const { return {m_sum / m_count}; }
    [[nodiscard]] Seconds quantile(double share) const;
    [[nodiscard]] Distribution distribution() const;

private:
    static constexpr double shortest = 0x1p-23;
    static constexpr double longest = 0x1p20;
    static constexpr int droppedBits = 44; ///< Leaves a double's exponent and eight bits of its mantissa.
    static constexpr auto firstKey = std::bit_cast<std::int64_t>(shortest) >> droppedBits;
    static constexpr auto lastKey = std::bit_cast<std::int64_t>(longest) >> droppedBits;

    /// The leading bits of a double are a logarithmic scale that costs nothing to compute.
    static std::size_t binOf(double seconds) {
        const std::int64_t key = std::bit_cast<std::int64_t>(seconds) >> droppedBits;
        return static_cast<std::size_t>(std::clamp(key, firstKey, lastKey) - firstKey);
    }
    [[nodiscard]] Seconds lowerEdge(std::size_t bin) const;

    std::vector<double> m_bins;
    double m_count = 0;
    double m_sum = 0;
    double m_min = std::numeric_limits<double>::max();
    double m_max = 0;
};

} // namespace inferplan

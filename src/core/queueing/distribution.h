#pragma once

#include "core/units/units.h"

#include <vector>

namespace inferplan {

/// A distribution of times, as a piecewise linear cumulative curve.
class Distribution {
public:
    struct Knot {
        Seconds time;
        double share = 0; ///< Of the values that are at most `time`.
    };

    /// Knots rise in time and share, from a share of 0 to a share of 1.
    Distribution(std::vector<Knot> knots, Seconds mean);

    [[nodiscard]] Seconds mean() const { return m_mean; }
    /// `share` runs from 0 to 1: 0.99 for p99.
    [[nodiscard]] Seconds quantile(double share) const;
    [[nodiscard]] double shareWithin(Seconds time) const;
    [[nodiscard]] const std::vector<Knot>& knots() const { return m_knots; }
    [[nodiscard]] Distribution shifted(Seconds offset) const;

private:
    std::vector<Knot> m_knots;
    Seconds m_mean;
};

/// The distribution of the sum of two independent times.
[[nodiscard]] Distribution sumOf(const Distribution& a, const Distribution& b);

} // namespace inferplan

#include "core/replay/autoscaler.h"

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

int wholeMachines(double demand) {
    constexpr double rounding = 1e-9;
    return static_cast<int>(std::ceil(std::min(demand, 1e9) - rounding));
}

int advisedCount(int current, int ready, double ratio) {
    constexpr double tolerance = 0.1 + 1e-9;
    if (ready == 0)
        return current;
    // A pod that waits for its machine is Pending. It counts as idle on the way up, and not at all on the way down.
    const double corrected = ratio > 1 ? ratio * ready / current : ratio;
    if (std::abs(corrected - 1) <= tolerance || (corrected > 1) != (ratio > 1))
        return current;
    return wholeMachines(ratio * ready);
}

} // namespace

Autoscaler::Autoscaler(int min, int max, Seconds scaleDownWindow)
    : m_min(min), m_max(std::max(min, max)), m_scaleDownWindow(scaleDownWindow) {}

int Autoscaler::settledCount(double demand) const {
    return std::clamp(wholeMachines(demand), m_min, m_max);
}

int Autoscaler::decide(Seconds now, int current, int ready, double ratio) {
    const int advised = advisedCount(current, ready, ratio);
    while (!m_advice.empty() && m_advice.front().time <= now - m_scaleDownWindow)
        m_advice.pop_front();
    while (!m_advice.empty() && m_advice.back().count <= advised)
        m_advice.pop_back();
    m_advice.push_back({now, advised});

    const int fastestRise = std::max(2 * current, current + 4);
    const int count = advised > current ? std::min(advised, fastestRise) : std::min(current, m_advice.front().count);
    return std::clamp(count, m_min, m_max);
}

} // namespace inferplan

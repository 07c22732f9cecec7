#include "core/queueing/backlogchain.h"

#include "core/queueing/bandchain.h"
#include "core/queueing/poisson.h"

#include <algorithm>
#include <cmath>

namespace inferplan {

BacklogChain::BacklogChain(const QueueSpec& spec, PerSecond rate)
    : m_maxBatch(spec.maxBatch), m_meanArrivals(m_maxBatch + 1) {
    for (int size = 1; size <= spec.maxBatch; ++size)
        m_meanArrivals[size] = rate * spec.curve.time(size);
    const double most = std::ranges::max(m_meanArrivals);
    m_maxArrivals = static_cast<std::size_t>(std::min(1e9, most + 6 * std::sqrt(most) + 8));
    m_states = m_maxArrivals +
               static_cast<std::size_t>(std::min(1e9, negligibleTail / backlogDecay(rate / maxThroughput(spec))));
}

double BacklogChain::work() const {
    // Integrating the latency over the states costs as much again as a band this wide.
    constexpr double integration = 8000;
    const auto width = static_cast<double>(std::min(m_maxBatch, m_states));
    return static_cast<double>(m_states) * (static_cast<double>(m_maxArrivals) * width + integration);
}

std::size_t BacklogChain::batchFrom(std::size_t waiting) const {
    return std::clamp<std::size_t>(waiting, 1, m_maxBatch);
}

std::size_t BacklogChain::leftBehind(std::size_t waiting) const {
    return waiting - std::min(waiting, m_maxBatch);
}

std::vector<double> BacklogChain::solve() const {
    BandChain chain(m_states, std::min(m_maxBatch, m_states), m_maxArrivals);
    PoissonTerms arrivals;
    for (std::size_t waiting = 0; waiting < m_states; ++waiting) {
        if (waiting <= m_maxBatch)
            arrivals.setMean(m_meanArrivals[batchFrom(waiting)]);
        for (std::size_t count = arrivals.first; count < arrivals.end(); ++count) {
            const std::size_t next = std::min(leftBehind(waiting) + std::min(count, m_maxArrivals), m_states - 1);
            chain.chance(waiting, next) += arrivals.terms[count - arrivals.first];
        }
    }
    return std::move(chain).solve();
}

} // namespace inferplan

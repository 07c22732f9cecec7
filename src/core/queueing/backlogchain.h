#pragma once

#include "core/queueing/queue.h"

namespace inferplan {

/// The number of requests waiting whenever the one worker comes free, under Poisson arrivals and with no delay.
/// It is a Markov chain: up to a full batch leaves, and a Poisson number arrive while that batch runs.
class BacklogChain {
public:
    /// The queue must be stable.
    BacklogChain(const QueueSpec& spec, PerSecond rate);

    /// About how many multiply-adds solving takes.
    [[nodiscard]] double work() const;
    /// Element n is the long-run probability that n are waiting.
    [[nodiscard]] std::vector<double> solve() const;

    /// An empty queue waits for one arrival and runs that alone.
    [[nodiscard]] std::size_t batchFrom(std::size_t waiting) const;
    [[nodiscard]] std::size_t leftBehind(std::size_t waiting) const;

private:
    std::size_t m_maxBatch;
    std::vector<double> m_meanArrivals; ///< During a batch, by its size.
    std::size_t m_maxArrivals;
    std::size_t m_states;
};

} // namespace inferplan

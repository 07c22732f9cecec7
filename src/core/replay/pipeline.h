#pragma once

#include "core/queueing/histogram.h"
#include "core/queueing/serverpool.h"
#include "core/replay/replayfleet.h"
#include "core/replay/requestcounts.h"

#include <deque>

namespace inferplan {

/// Requests on their way through a fleet whose size changes: the tightest stage ahead of the batchers, as one shared
/// queue, and then the balanced machines. A request counts as served when its batch starts.
class Pipeline {
public:
    /// The fleet must outlive it.
    Pipeline(const ReplayFleet& fleet, Balancing balancing, Seconds latencyTarget);

    /// Machines that leave finish their queues, but for `lostServers` of them, whose queues are dropped.
    void resize(int servers, int gateways, int lostServers, Seconds now);

    /// Arrival times, in order and none before the last time run to. It runs up to the last of them.
    void offer(std::span<const double> arrivals);
    void runUntil(Seconds time);
    /// Serves everything that still waits, with the machines of the moment.
    void drain();

    [[nodiscard]] const RequestCounts& counts() const { return m_counts; }
    [[nodiscard]] std::uint64_t backlog() const { return m_counts.requests - m_counts.served - m_counts.dropped; }
    [[nodiscard]] int draining() const { return static_cast<int>(m_draining.size()); }
    [[nodiscard]] Seconds totalQueueTime() const { return {m_queueTime}; }
    /// The requests that have come as far as a server's batcher, whether or not it admitted them.
    [[nodiscard]] std::uint64_t reachedServers() const { return m_reachedServers; }
    /// The longest that a request has spent in a batcher, waiting and running.
    [[nodiscard]] Seconds longestStay() const { return {m_longestStay}; }
    /// Of the requests served since the caller last cleared it.
    [[nodiscard]] Histogram& latencies() { return m_latencies; }

private:
    void count(const Batch& batch);
    bool passAhead(double born, double horizon);
    void releaseAhead(double horizon);
    void sendPassed();
    void runMachines(double horizon);

    const ReplayFleet& m_fleet;
    double m_latencyTarget;
    bool m_open = false; ///< Every tier has a machine.
    int m_gateways = 0;

    std::deque<double> m_waitingAhead;
    std::vector<double> m_aheadFreeAt; ///< A ring of workers, in the order in which they come free.
    std::size_t m_nextAhead = 0;
    double m_aheadTime = 0;
    std::vector<Request> m_passed;

    ServerPool m_pool;
    std::vector<BatchServer> m_draining;
    std::uint64_t m_machinesStarted = 0;

    RequestCounts m_counts;
    double m_queueTime = 0;
    std::uint64_t m_reachedServers = 0;
    double m_longestStay = 0;
    Histogram m_latencies;
};

} // namespace inferplan

#pragma once

#include "core/network/families.h"
#include "core/network/machinepool.h"
#include "core/network/requestcounts.h"
#include "core/queueing/histogram.h"

namespace inferplan {

/// The simulator. It carries requests along a path through pools of machines, whose sizes may change as it runs. The
/// planner and the replay both use it. A request counts as served when its last batch starts.
class Network {
public:
    /// The path must outlive the network. Arrivals that find `maxBacklog` requests in it are dropped.
    Network(const Path& path, Balancing balancing, Seconds latencyTarget,
            std::uint64_t maxBacklog = std::numeric_limits<std::uint64_t>::max());

    /// Machines that leave finish their queues, except for `lost` of them, whose queues are dropped.
    void resize(PoolId pool, int machines, int lost = 0);

    /// Takes arrival times in order, none of them before the time that it has run to, and runs up to the last.
    void offer(std::span<const double> arrivals);
    void runUntil(Seconds time);
    /// Serves everything that still waits, with the machines of the moment.
    void drain() { runUntil({endOfTime}); }

    [[nodiscard]] const RequestCounts& counts() const { return m_counts; }
    [[nodiscard]] std::uint64_t backlog() const { return m_counts.requests - m_counts.served - m_counts.dropped; }
    /// The number of machines that have left a pool and still have a queue.
    [[nodiscard]] int draining(PoolId pool) const;
    /// What the last batcher of the path has done since the caller last cleared this.
    [[nodiscard]] BatchCounts& batches() { return m_legs.back().out.batches; }
    /// The latencies of the requests that were served since the caller last cleared them.
    [[nodiscard]] Histogram& latencies() { return m_latencies; }

private:
    /// The stations that a request passes on one machine, before a load balancer sends it on.
    struct Leg {
        MachinePool machines;
        PoolId pool = modelPool;
        FanOut fanOut;
        double transitBefore = 0; ///< The sum of the fixed times of the earlier legs.
        Outflow out;
    };

    void advance(double horizon);
    void takeInOrder(std::vector<Request>& departed, double horizon);
    void countServed(std::vector<Request>& requests, double transit);
    void countDropped(std::vector<Request>& requests);
    void count(std::optional<Families::Outcome> outcome);

    std::vector<Leg> m_legs;
    double m_transit = 0;
    bool m_forks = false;
    double m_latencyTarget;
    std::uint64_t m_maxBacklog;
    Families m_families;
    std::vector<Request> m_moving; ///< These are on their way to the next leg, in order of time.
    std::vector<std::uint32_t> m_bucketEnds;
    RequestCounts m_counts;
    Histogram m_latencies;
};

} // namespace inferplan

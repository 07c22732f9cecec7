#pragma once

#include "core/network/machine.h"
#include "core/network/mintree.h"

namespace inferplan {

/// Simulated machines behind a load balancer, each with queues of its own. It starts with no machines.
class MachinePool {
public:
    /// The stations are those of one machine, and must outlive the pool.
    MachinePool(std::span<const Station> stations, Balancing balancing, std::uint64_t seed = 0);

    /// It takes up to MinTree::maxCount machines.
    /// Machines that leave finish their queues, except for `lost` of them, whose queues are dropped.
    void resize(int machines, int lost, Outflow& out);
    /// Sends each request to a machine, or drops it when there is none. Requests come in order of time.
    void offer(std::span<Request> requests, Outflow& out);
    void runUntil(double horizon, Outflow& out);

    /// The number of machines that have left and still have a queue.
    [[nodiscard]] int draining() const { return static_cast<int>(m_draining.size()); }

private:
    void offerInShares(std::span<const Request> requests, Outflow& out);
    void offerToLeastOutstanding(Request& request, Outflow& out);
    void setOutstanding(std::size_t machine, std::size_t requests);

    std::span<const Station> m_stations;
    Balancing m_balancing;
    Random m_random;
    std::vector<Machine> m_machines;
    std::vector<Machine> m_draining;
    std::uint64_t m_machinesStarted = 0;
    std::vector<std::vector<Request>> m_shares;
    std::size_t m_turn = 0;

    // Least-outstanding balancing looks at a machine again only once one of its requests may have ended.
    MinTree m_outstanding;
    MinTree m_nextEnds;
    std::uint32_t m_updates = 0;
};

} // namespace inferplan

#include "core/network/machinepool.h"

#include <cmath>

namespace inferplan {

MachinePool::MachinePool(std::span<const Station> stations, Balancing balancing, std::uint64_t seed)
    : m_stations(stations), m_balancing(simplestBalancing(balancing, stations.back())), m_random(0x5EED + seed) {}

void MachinePool::resize(int machines, int lost, Outflow& out) {
    if (lost == 0 && std::ssize(m_machines) == machines)
        return;
    for (; lost > 0; --lost, m_machines.pop_back())
        m_machines.back().dropWaiting(out);
    for (; std::ssize(m_machines) > machines; m_machines.pop_back())
        m_draining.push_back(std::move(m_machines.back()));
    while (std::ssize(m_machines) < machines)
        m_machines.emplace_back(m_stations, m_machinesStarted++);
    m_shares.resize(machines);
    if (m_balancing != Balancing::LeastOutstanding)
        return;
    m_outstanding = m_nextEnds = MinTree(machines);
    for (int machine = 0; machine < machines; ++machine)
        m_nextEnds.set(machine, 0);
}

void MachinePool::offer(std::span<Request> requests, Outflow& out) {
    if (m_machines.empty()) {
        out.dropped.insert(out.dropped.end(), requests.begin(), requests.end());
    } else if (m_machines.size() == 1) {
        m_machines.front().admit(requests, out);
    } else if (m_balancing == Balancing::LeastOutstanding) {
        for (Request& request : requests)
            offerToLeastOutstanding(request, out);
    } else {
        offerInShares(requests, out);
    }
}

void MachinePool::runUntil(double horizon, Outflow& out) {
    for (Machine& machine : m_machines)
        machine.runUntil(horizon, out);
    for (Machine& machine : m_draining)
        machine.runUntil(horizon, out);
    std::erase_if(m_draining, [](const Machine& machine) { return !machine.hasWaiting(); });
}

/// These policies ignore the machines' state, so each machine can take its whole share at once.
void MachinePool::offerInShares(std::span<const Request> requests, Outflow& out) {
    const std::size_t count = m_machines.size();
    for (const Request& request : requests) {
        const std::size_t inTurn = m_turn + 1 < count ? m_turn + 1 : 0;
        m_turn = m_balancing == Balancing::Random ? m_random.below(count) : inTurn;
        m_shares[m_turn].push_back(request);
    }
    for (std::size_t machine = 0; machine < count; ++machine) {
        m_machines[machine].admit(m_shares[machine], out);
        m_shares[machine].clear();
    }
}

void MachinePool::offerToLeastOutstanding(Request& request, Outflow& out) {
    const double now = request.entered;
    while (m_nextEnds.min() <= now) {
        const std::size_t machine = m_nextEnds.indexOfMin();
        m_machines[machine].runUntil(now, out);
        const auto [requests, nextEnd] = m_machines[machine].occupancy(now);
        setOutstanding(machine, requests);
        m_nextEnds.set(machine, nextEnd > now ? nextEnd : std::nextafter(now, endOfTime));
    }
    const std::size_t machine = m_outstanding.indexOfMin();
    setOutstanding(machine, static_cast<std::size_t>(m_outstanding.min()) + 1);
    if (const double end = now + m_machines[machine].minDuration(); end < m_nextEnds[machine])
        m_nextEnds.set(machine, end);
    m_machines[machine].admit({&request, 1}, out);
}

/// The fraction breaks a tie in favour of the machine whose count changed longest ago.
void MachinePool::setOutstanding(std::size_t machine, std::size_t requests) {
    m_outstanding.set(machine, static_cast<double>(requests) + ++m_updates * 0x1p-33);
}

} // namespace inferplan

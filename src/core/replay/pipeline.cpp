#include "core/replay/pipeline.h"

#include "core/replay/limits.h"

namespace inferplan {

Pipeline::Pipeline(const ReplayFleet& fleet, Balancing balancing, Seconds latencyTarget)
    : m_fleet(fleet), m_latencyTarget(latencyTarget.value), m_pool(fleet.queue, 0, balancing) {}

void Pipeline::resize(int servers, int gateways, int lostServers, Seconds now) {
    std::vector<BatchServer>& machines = m_pool.servers();
    if (lostServers == 0 && std::ssize(machines) == servers && m_gateways == gateways)
        return;
    for (; lostServers > 0; --lostServers, machines.pop_back())
        m_counts.dropped += machines.back().waiting();
    for (; std::ssize(machines) > servers; machines.pop_back())
        m_draining.push_back(std::move(machines.back()));
    while (std::ssize(machines) < servers)
        machines.emplace_back(m_fleet.queue, m_machinesStarted++);

    m_gateways = gateways;
    m_open = m_fleet.throughput(servers, gateways) > PerSecond{};
    if (!m_open) {
        m_counts.dropped += m_waitingAhead.size();
        m_waitingAhead.clear();
        return;
    }
    const auto workersOf = [&](const ReplayStage& stage) {
        return stage.workers * (stage.onGateways ? gateways : servers);
    };
    const auto tightest = std::ranges::min_element(
        m_fleet.stages, {}, [&](const ReplayStage& stage) { return workersOf(stage) / stage.time; });
    const bool any = tightest != m_fleet.stages.end();
    m_aheadFreeAt.assign(any ? workersOf(*tightest) : 1, now.value);
    m_aheadTime = any ? tightest->time.value : 0;
    m_nextAhead = 0;
}

void Pipeline::offer(std::span<const double> arrivals) {
    const double now = arrivals.back();
    const std::size_t room = m_open ? limits::maxBacklog - backlog() : 0;
    const std::size_t refused = arrivals.size() - std::min(room, arrivals.size());
    m_counts.requests += arrivals.size();
    m_counts.dropped += refused;
    m_counts.overflowed += m_open ? refused : 0;

    releaseAhead(now);
    for (const double born : arrivals.first(arrivals.size() - refused)) {
        if (!m_waitingAhead.empty() || !passAhead(born, now))
            m_waitingAhead.push_back(born);
    }
    sendPassed();
    runMachines(now);
}

void Pipeline::runUntil(Seconds time) {
    releaseAhead(time.value);
    sendPassed();
    runMachines(time.value);
}

void Pipeline::drain() {
    runUntil({BatchServer::forever});
}

void Pipeline::count(const Batch& batch) {
    for (const Request& request : batch.requests) {
        const double latency = batch.latencyOf(request);
        m_latencies.add(latency);
        m_counts.late += latency > m_latencyTarget ? 1 : 0;
        m_queueTime += batch.start - request.entered;
    }
    m_longestStay = std::max(m_longestStay, batch.start - batch.requests.front().entered + batch.duration);
    m_counts.served += batch.requests.size();
}

/// False when no worker comes free by the horizon, after which the number of workers may change.
bool Pipeline::passAhead(double born, double horizon) {
    double& freeAt = m_aheadFreeAt[m_nextAhead];
    if (freeAt > horizon)
        return false;
    const double start = std::max(born, freeAt);
    freeAt = start + m_aheadTime;
    m_nextAhead = m_nextAhead + 1 == m_aheadFreeAt.size() ? 0 : m_nextAhead + 1;
    // Moving the birth back instead of the entry forward keeps what is in transit out of the machines' queues.
    m_passed.push_back({start, born - m_fleet.transit.value});
    return true;
}

void Pipeline::releaseAhead(double horizon) {
    constexpr std::size_t mostAtOnce = 1 << 14;
    for (; !m_waitingAhead.empty() && passAhead(m_waitingAhead.front(), horizon); m_waitingAhead.pop_front()) {
        if (m_passed.size() == mostAtOnce)
            sendPassed();
    }
}

void Pipeline::sendPassed() {
    if (m_passed.empty())
        return;
    const std::size_t dropped = m_pool.offer(m_passed, [this](const Batch& batch) { count(batch); });
    m_counts.dropped += dropped;
    m_reachedServers += m_passed.size();
    m_passed.clear();
}

void Pipeline::runMachines(double horizon) {
    const auto onBatch = [this](const Batch& batch) { count(batch); };
    m_pool.runUntil(horizon, onBatch);
    for (BatchServer& server : m_draining)
        server.runUntil(horizon, onBatch);
    std::erase_if(m_draining, [](const BatchServer& server) { return server.waiting() == 0; });
}

} // namespace inferplan

#include "core/network/machine.h"

#include <algorithm>

namespace inferplan {

Machine::Machine(std::span<const Station> stations, std::uint64_t seed) {
    for (const Station& station : stations) {
        if (const auto* batcher = std::get_if<QueueSpec>(&station.server))
            m_batcher.emplace(*batcher, seed);
        else if (const auto& fixed = std::get<FixedTime>(station.server); fixed.queues)
            m_fixedStations.push_back({fixed.occupancy.value, std::vector<double>(fixed.workers)});
    }
}

void Machine::admit(std::span<Request> requests, Outflow& out) {
    for (FixedWorkers& workers : m_fixedStations) {
        for (Request& request : requests) {
            double& freeAt = workers.freeAt[workers.turn];
            request.entered = std::max(request.entered, freeAt);
            freeAt = request.entered + workers.occupancy;
            workers.turn = workers.turn + 1 == workers.freeAt.size() ? 0 : workers.turn + 1;
        }
    }
    if (m_batcher && m_fixedStations.empty())
        m_batcher->offer(requests, out);
    else
        m_held.append(requests);
}

void Machine::runUntil(double horizon, Outflow& out) {
    if (const std::span<const Request> held = m_held.waiting(); !held.empty()) {
        const std::span passed(held.begin(), std::ranges::upper_bound(held, horizon, {}, &Request::entered));
        if (m_batcher)
            m_batcher->offer(passed, out);
        else
            out.departed.insert(out.departed.end(), passed.begin(), passed.end());
        m_held.pop(passed.size());
    }
    if (m_batcher)
        m_batcher->runUntil(horizon, out);
}

void Machine::dropWaiting(Outflow& out) const {
    for (const auto queue : {m_held.waiting(), m_batcher ? m_batcher->waiting() : std::span<const Request>{}})
        out.dropped.insert(out.dropped.end(), queue.begin(), queue.end());
}

BatchServer::Occupancy Machine::occupancy(double now) const {
    BatchServer::Occupancy result = m_batcher->occupancy(now);
    if (m_held.size() > 0)
        result = {result.requests + m_held.size(), std::min(result.nextEnd, now + minDuration())};
    return result;
}

} // namespace inferplan

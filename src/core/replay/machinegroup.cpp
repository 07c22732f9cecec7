#include "core/replay/machinegroup.h"

#include <algorithm>

namespace inferplan {

MachineGroup::MachineGroup(const Autoscaler& autoscaler, double demand, Seconds startUp)
    : m_autoscaler(autoscaler), m_ready(autoscaler.settledCount(demand)), m_startUp(startUp) {}

std::optional<Seconds> MachineGroup::nextReadyTime() const {
    return m_readyTimes.empty() ? std::nullopt : std::optional(m_readyTimes.front());
}

void MachineGroup::admitStarted(Seconds now) {
    for (; !m_readyTimes.empty() && m_readyTimes.front() <= now; m_readyTimes.pop_front())
        ++m_ready;
}

int MachineGroup::lose(int count, Seconds now) {
    const int lost = std::min(count, m_ready);
    m_ready -= lost;
    start(lost, now + m_startUp);
    return lost;
}

void MachineGroup::scale(Seconds now, double ratio) {
    if (!m_autoscaler)
        return;
    const int current = m_ready + starting();
    const int wanted = m_autoscaler->decide(now, current, m_ready, ratio);
    if (wanted > current) {
        // The delay runs from when the metric shows the need, so it includes the wait for this sync.
        start(wanted - current, now + m_startUp - Autoscaler::syncPeriod);
    } else {
        // Kubernetes removes the pods that are not ready first.
        m_readyTimes.resize(std::max(0, wanted - m_ready));
        m_ready = std::min(m_ready, wanted);
    }
}

void MachineGroup::start(int count, Seconds readyTime) {
    m_readyTimes.insert(std::ranges::upper_bound(m_readyTimes, readyTime), count, readyTime);
}

} // namespace inferplan

#pragma once

#include "core/replay/autoscaler.h"
#include "core/replay/purchase.h"

namespace inferplan {

/// How many machines of one pool are ready and starting, and what has been rented so far.
class MachineGroup {
public:
    /// A fixed count.
    MachineGroup(int count, Seconds startUp) : m_ready(count), m_startUp(startUp) {}
    /// Starts with the count that the autoscaler would have reached for the demand.
    MachineGroup(const Autoscaler& autoscaler, double demand, Seconds startUp);

    [[nodiscard]] int ready() const { return m_ready; }
    [[nodiscard]] int starting() const { return static_cast<int>(m_readyTimes.size()); }
    [[nodiscard]] std::optional<Seconds> nextReadyTime() const;
    [[nodiscard]] const Usage& usage() const { return m_usage; }

    /// A machine is paid for from when it is asked for until it has drained.
    void rent(Seconds time, int draining) { m_usage[m_ready + starting() + draining] += time; }
    void admitStarted(Seconds now);
    /// Loses up to `count` ready machines and asks for their replacements. Returns the number lost.
    int lose(int count, Seconds now);
    /// Follows the autoscaler, if there is one. `ratio` is the metric over its target.
    void scale(Seconds now, double ratio);

private:
    void start(int count, Seconds readyTime);

    std::optional<Autoscaler> m_autoscaler;
    int m_ready;
    Seconds m_startUp;
    std::deque<Seconds> m_readyTimes; ///< Soonest first.
    Usage m_usage;
};

} // namespace inferplan

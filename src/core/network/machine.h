#pragma once

#include "core/network/station.h"
#include "core/queueing/batchserver.h"

namespace inferplan {

/// The stations that a request passes on one simulated machine: any that take a fixed time, then at most one batcher.
/// A fixed time delays every request alike, so the machine simulates only the waits, and the network adds the rest.
class Machine {
public:
    Machine(std::span<const Station> stations, std::uint64_t seed);

    /// Takes requests in order of time, and overwrites the times at which they entered.
    void admit(std::span<Request> requests, Outflow& out);
    /// Every arrival before `horizon` must have been admitted.
    void runUntil(double horizon, Outflow& out);
    void dropWaiting(Outflow& out) const;

    [[nodiscard]] bool hasWaiting() const { return m_held.size() > 0 || (m_batcher && !m_batcher->waiting().empty()); }
    /// These two need a machine that has a batcher.
    [[nodiscard]] BatchServer::Occupancy occupancy(double now) const;
    [[nodiscard]] double minDuration() const { return m_batcher->minDuration(); }

private:
    /// With a constant time, workers come free in the order in which they started.
    struct FixedWorkers {
        double occupancy = 0;
        std::vector<double> freeAt;
        std::size_t turn = 0;
    };

    std::vector<FixedWorkers> m_fixedStations;
    RequestQueue m_held; ///< These still wait at a fixed-time station, until the time at which they enter the next.
    std::optional<BatchServer> m_batcher;
};

} // namespace inferplan

#pragma once

#include "core/replay/replay.h"

#include <array>
#include <atomic>
#include <mutex>

namespace inferplan {

/// Keeps the latest replay of each side, so that the headline, the Traffic tab and the report play it only once between
/// them. Threads may share it. The catalogs of the fleets that it is given must outlive it.
class ReplayCache {
public:
    /// A caller that finds another thread playing the same side waits for it. Throws Cancelled.
    [[nodiscard]] std::shared_ptr<const Replay> play(Scenario scenario, const Option& option,
                                                     const ReplayControl& control = {});

private:
    struct Entry {
        std::timed_mutex mutex;
        std::atomic<double> progress;
        Scenario scenario;
        const Instance* instance = nullptr; ///< It tells one catalog from another.
        std::shared_ptr<const Replay> played;
    };

    std::array<Entry, enumCount<Side>> m_entries;
};

} // namespace inferplan

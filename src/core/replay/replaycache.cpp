#include "core/replay/replaycache.h"

#include <chrono>

namespace inferplan {

std::shared_ptr<const Replay> ReplayCache::play(Scenario scenario, const Option& option, const ReplayControl& control) {
    // The export dialog changes these just before the report asks for the replay, and they have no bearing on it.
    scenario.name.clear();
    scenario.report = {};
    Entry& entry = m_entries.at(static_cast<std::size_t>(option.side));
    const auto tell = [&control](double share) {
        if (control.progress)
            control.progress(share);
    };
    std::unique_lock lock(entry.mutex, std::defer_lock);
    while (!lock.try_lock_for(std::chrono::milliseconds(50))) {
        if (control.stop.stop_requested())
            throw Cancelled{};
        tell(entry.progress);
    }
    if (entry.instance != &option.servers().instance() || entry.scenario != scenario) {
        entry.progress = 0;
        const ReplayControl shared{control.stop, [&](double share) { tell(entry.progress = share); }};
        entry.played = std::make_shared<const Replay>(replay(scenario, replayFleetOf(scenario, option), shared));
        entry.instance = &option.servers().instance();
        entry.scenario = std::move(scenario);
    }
    return entry.played;
}

} // namespace inferplan

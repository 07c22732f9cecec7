#pragma once

#include "core/planning/planner.h"
#include "core/replay/purchase.h"

namespace inferplan {

struct ReplayTier {
    int planned = 0; ///< Zero for a fleet with no gateways.
    Prices prices;
};

/// A resource ahead of the batcher that holds each item for a constant time: vCPUs that prepare, or a network link.
struct ReplayStage {
    bool onGateways = false;
    int workers = 1; ///< On each machine.
    Seconds time;
};

/// What a replay needs to know of a planned fleet.
struct ReplayFleet {
    QueueSpec queue;
    ReplayTier servers;
    ReplayTier gateways;
    std::vector<ReplayStage> stages;
    Seconds transit; ///< Outside the batcher, when nothing makes an item wait.

    /// Of one machine, at the slowest of its stages.
    [[nodiscard]] PerSecond serverThroughput() const;
    [[nodiscard]] PerSecond gatewayThroughput() const;
    [[nodiscard]] PerSecond throughput(int serverCount, int gatewayCount) const;
};

/// The side that the settings name, or else the recommended one, or else any. Null when it has no fleet.
[[nodiscard]] const Option* optionToReplay(const Scenario& scenario, const Comparison& comparison);

[[nodiscard]] ReplayFleet replayFleetOf(Planner& planner, const Scenario& scenario, const Option& option);

/// The commitment that the scenario buys, or else the one that its replay considers.
[[nodiscard]] Pricing commitmentOf(const Scenario& scenario);

/// The share of the fleet that may be spot machines: all of it under spot pricing.
[[nodiscard]] double spotShareOf(const Scenario& scenario);

} // namespace inferplan

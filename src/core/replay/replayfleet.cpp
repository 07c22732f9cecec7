#include "core/replay/replayfleet.h"

#include "core/planning/fleet.h"

#include <algorithm>
#include <limits>

namespace inferplan {
namespace {

PerSecond slowestStage(const std::vector<ReplayStage>& stages, bool onGateways) {
    PerSecond slowest{std::numeric_limits<double>::max()};
    for (const ReplayStage& stage : stages) {
        if (stage.onGateways == onGateways)
            slowest = std::min(slowest, stage.workers / stage.time);
    }
    return slowest;
}

ReplayTier replayTierOf(const Tier& tier, Pricing commitment) {
    const RegionPrice& listing = *tier.offer.listing;
    return {tier.count,
            {listing.under(Pricing::OnDemand).value_or(tier.offer.price), listing.under(commitment),
             listing.under(Pricing::Spot)}};
}

} // namespace

PerSecond ReplayFleet::serverThroughput() const {
    return std::min(maxThroughput(queue), slowestStage(stages, false));
}

PerSecond ReplayFleet::gatewayThroughput() const {
    return slowestStage(stages, true);
}

PerSecond ReplayFleet::throughput(int serverCount, int gatewayCount) const {
    const PerSecond ofServers = serverThroughput() * serverCount;
    return gateways.planned > 0 ? std::min(ofServers, gatewayThroughput() * gatewayCount) : ofServers;
}

const Option* optionToReplay(const Scenario& scenario, const Comparison& comparison) {
    const Side fallback = comparison.gpu ? Side::Gpu : Side::Cpu;
    const auto& plan = comparison.side(scenario.replay.side.value_or(comparison.recommended.value_or(fallback)));
    return plan ? &plan->option : nullptr;
}

ReplayFleet replayFleetOf(Planner& planner, const Scenario& scenario, const Option& option) {
    const Job job(planner.workspace(), scenario, Effort::Sketch);
    const Layout layout = layoutOf(option);
    const Fleet planned{&layout, option.servers.count, option.gateways};

    ReplayFleet fleet{option.queue, replayTierOf(option.servers, commitmentOf(scenario))};
    if (option.gateways)
        fleet.gateways = replayTierOf(*option.gateways, commitmentOf(scenario));
    constexpr std::size_t gatewayStages = 2; // Their vCPUs and their link come first.
    for (const FrontQueue& queue : frontQueues(job, planned))
        fleet.stages.push_back({option.gateways && fleet.stages.size() < gatewayStages, queue.workers, queue.time});
    std::erase_if(fleet.stages, [](const ReplayStage& stage) { return stage.time <= Seconds{}; });
    fleet.transit = unqueuedTime(job, planned);
    return fleet;
}

Pricing commitmentOf(const Scenario& scenario) {
    const Pricing bought = scenario.market.pricing;
    if (bought == Pricing::OneYear || bought == Pricing::ThreeYears)
        return bought;
    return scenario.replay.commitmentYears == 3 ? Pricing::ThreeYears : Pricing::OneYear;
}

double spotShareOf(const Scenario& scenario) {
    return scenario.market.pricing == Pricing::Spot ? 1 : scenario.replay.spotShare;
}

} // namespace inferplan

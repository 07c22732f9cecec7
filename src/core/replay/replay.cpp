#include "core/replay/replay.h"

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

/// A commitment covers the planned machines, used or not, and any more are rented on demand.
Dollars costOfTier(const Scenario& scenario, const ReplayTier& tier, const Usage& usage) {
    const Pricing pricing = scenario.market.pricing;
    if (pricing == Pricing::Spot)
        return mixWith(0, usage, {tier.prices.spot.value_or(tier.prices.onDemand)}, 0).cost;
    return mixWith(pricing == Pricing::OnDemand ? 0 : tier.planned, usage, tier.prices, 0).cost;
}

std::optional<Seconds> steadyLatency(Scenario scenario, ReplayFleet fleet, PerSecond rate, int servers, int gateways) {
    constexpr double requests = 200'000;
    scenario.traffic.peak = rate;
    scenario.replay = {.traffic = ReplayTraffic::Constant,
                       .duration = std::clamp(requests / rate, Seconds{1}, hours(24))};
    fleet.servers.planned = servers;
    fleet.gateways.planned = gateways;
    const Schedule schedule(scenario);
    return playTimeline(scenario, fleet, schedule, {{}, schedule.duration()}).latency;
}

std::optional<SpotLoss> spotLossOf(const Scenario& scenario, const Replay& played, const FleetMix& mix) {
    if (mix.servers.maxSpot + mix.gateways.maxSpot == 0)
        return std::nullopt;
    const ReplayFleet& fleet = played.fleet;
    const auto& samples = played.timeline.samples;
    const PerSecond traffic = Schedule(scenario).busiestRate(played.timeline.period, scenario.replay.startUp);
    // The fleet that the peak calls for, not what an incident or a slow start left at that moment.
    const int servers = std::ranges::max(samples, {}, &ReplaySample::servers).servers;
    const int gateways = std::ranges::max(samples, {}, &ReplaySample::gateways).gateways;

    const double share = spotShareOf(scenario);
    SpotLoss loss{spotMachines(servers, mix.servers.committed, fleet.servers.prices, share),
                  spotMachines(gateways, mix.gateways.committed, fleet.gateways.prices, share)};
    loss.serversLeft = servers - loss.lostServers;
    loss.traffic = traffic;
    loss.capacity = fleet.throughput(loss.serversLeft, gateways - loss.lostGateways);
    if (traffic >= loss.capacity)
        loss.shortfall = (traffic - loss.capacity) * scenario.replay.startUp;
    else if (traffic > PerSecond{})
        loss.latency = steadyLatency(scenario, fleet, traffic, loss.serversLeft, gateways - loss.lostGateways);
    return loss;
}

Purchase purchaseFor(const Scenario& scenario, const Replay& played) {
    const Usage& servers = played.timeline.serverUsage;
    const Usage& gateways = played.timeline.gatewayUsage;
    const Prices& serverPrices = played.fleet.servers.prices;
    const Prices& gatewayPrices = played.fleet.gateways.prices;
    const auto cheapestWith = [&](double spotShare) {
        return FleetMix{cheapestMix(servers, serverPrices, spotShare), cheapestMix(gateways, gatewayPrices, spotShare)};
    };
    Purchase purchase{costFixedAtPeak(servers, serverPrices) + costFixedAtPeak(gateways, gatewayPrices),
                      mixWith(0, servers, serverPrices, 0).cost + mixWith(0, gateways, gatewayPrices, 0).cost,
                      cheapestWith(0), cheapestWith(spotShareOf(scenario))};
    purchase.spotLoss = spotLossOf(scenario, played, purchase.cheapest);
    return purchase;
}

} // namespace

std::optional<PoolRole> Replay::poolAtFault() const {
    if (timeline.counts.missed() == 0)
        return std::nullopt;
    return 2 * timeline.missedAtGateways > timeline.counts.missed() ? PoolRole::Gateways : PoolRole::Servers;
}

bool canReplay(const Option& option) {
    return std::max(option.servers.count, option.gateways ? option.gateways->count : 0) <= limits::maxReplayMachines;
}

Replay replay(const Scenario& scenario, const ReplayFleet& fleet, const ReplayControl& control, double budget) {
    const Schedule schedule(scenario);
    const Period period = schedule.periodWithin(budget);
    Replay played{fleet, playTimeline(scenario, fleet, schedule, period, control), schedule.duration()};

    const Timeline& timeline = played.timeline;
    played.cost = costOfTier(scenario, fleet.servers, timeline.serverUsage) +
                  costOfTier(scenario, fleet.gateways, timeline.gatewayUsage);
    const RequestCounts& counts = timeline.counts;
    played.meetsTarget =
        static_cast<double>(counts.missed()) <= (1 - scenario.target.percentile) * static_cast<double>(counts.requests);
    if (!played.isPartial() || !scenario.replay.autoscaler.enabled)
        played.purchase = purchaseFor(scenario, played);
    return played;
}

} // namespace inferplan

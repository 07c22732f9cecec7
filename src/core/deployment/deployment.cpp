#include "core/deployment/deployment.h"

#include "core/network/solve.h"

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

constexpr int millicpuStep = 100;

/// What is left of a node for one pod on any of the clouds. A pod that asked for more would never be scheduled.
ResourceRequest requestableOn(const Instance& instance) {
    // AKS reserves the most CPU for the node itself, and GKE the most memory.
    const int reserved = 100 + 10 * instance.vcpus;
    constexpr int forDaemonSets = 700;
    const int left = 1000 * instance.vcpus - reserved - forDaemonSets;
    return {millicpuStep * std::max(2, left / millicpuStep),
            std::max(gigabytes(0.25), instance.memory * 0.7 - gigabytes(1))};
}

PodPool serverPods(const Option& option, const PoolScaling& scaling) {
    const Instance& instance = option.servers().instance();
    const ResourceRequest all = requestableOn(instance);
    const bool preprocesses = option.preprocessingServers() == nullptr && option.preprocessVcpus > 0;
    int forServer = std::min(all.millicpus, 1000 * serverVcpus);
    if (option.side == Side::Cpu) {
        const double inference = option.inferenceCores * instance.threadsPerCore;
        const double share = preprocesses ? inference / (inference + option.preprocessVcpus) : 1;
        forServer = millicpuStep * static_cast<int>(std::lround(share * all.millicpus / millicpuStep));
    }
    if (!preprocesses)
        return {modelPool, option.servers(), scaling, ResourceRequest{forServer, all.memory}};
    constexpr double serversMemoryShare = 0.75; // The model and its queue need more than the preprocessing does.
    const ResourceRequest server{std::clamp(forServer, millicpuStep, all.millicpus - millicpuStep),
                                 all.memory * serversMemoryShare};
    return {modelPool, option.servers(), scaling, server,
            ResourceRequest{all.millicpus - server.millicpus, all.memory - server.memory}};
}

/// The mean over requests, which weighs a large batch more than the mean over batches does.
Seconds meanComputeTime(const BatchCurve& curve, const QueueResult& result) {
    Seconds total;
    double items = 0;
    for (std::size_t index = 0; index < result.batchShares.size(); ++index) {
        const auto batch = static_cast<double>(index + 1);
        total += curve.time(batch) * (result.batchShares[index] * batch);
        items += result.batchShares[index] * batch;
    }
    return items > 0 ? total / items : curve.time(std::max(1.0, result.meanBatch));
}

std::optional<Seconds> meanQueueTime(const BatchCurve& curve, const QueueResult& result) {
    if (!result.latency)
        return std::nullopt;
    return std::max(Seconds{}, result.latency->mean() - meanComputeTime(curve, result));
}

LoadTest loadTestOf(const Option& option, const std::stop_token& stop) {
    constexpr double requestsForTheTail = 5000;
    QueueSpec queue = option.queue;
    if (option.side == Side::Cpu) // The test sends preprocessed inputs, so the workers preprocess nothing.
        queue.curve = queue.curve.plusPerItem(option.extraPerItem * -1);
    const PerSecond rate = option.ratePerServer;
    const Seconds window{std::clamp(std::ceil((requestsForTheTail / rate).value), 10.0, 600.0)};
    const QueueResult result = solveQueue(queue, rate, {}, 0.99, stop);
    return {rate, window, result, meanComputeTime(queue.curve, result), meanQueueTime(queue.curve, result)};
}

/// A fixed fleet on an ordinary day is at its worst at the peak, so the part around the peak is enough to judge it.
double requestsWorthReplaying(const ReplaySettings& settings) {
    constexpr double aroundThePeak = 50e6;
    return settings.autoscaler.enabled || !settings.incidents.empty() ? limits::maxReplayRequests : aroundThePeak;
}

/// Triton needs a limit. Where the scenario has none, it gets one that refuses nothing that the replay served.
void setQueueLimit(Deployment& deployment, const ReplayFleet& fleet) {
    const QueueSpec& queue = deployment.option.queue;
    const int inTime = queueLimitWithin(queue, deployment.scenario.target.latency - fleet.path.transit());
    const Seconds longestStay = deployment.replay ? deployment.replay->timeline.longestStay : Seconds{};
    const int replayed = queueLimitWithin(queue, longestStay * (1 + queue.jitter));
    deployment.queueLimit = queue.queueLimit.value_or(std::max(inTime, replayed));
    deployment.queueHoldsLateRequests = !queue.queueLimit && replayed > inTime;
}

} // namespace

std::vector<PodPool> Deployment::pools() const {
    return gateways ? std::vector{servers, *gateways} : std::vector{servers};
}

double Deployment::gatewayTargetVcpus() const {
    return option.preprocessVcpus * (gateways.value().scaling.targetRate / scenario.traffic.peak);
}

int queueLimitWithin(const QueueSpec& queue, Seconds time) {
    const double fillsEveryWorker = 1.0 * queue.maxBatch * queue.workers;
    const double limit = std::max(std::ceil(maxThroughput(queue) * time), fillsEveryWorker);
    return static_cast<int>(std::min<double>(limit, limits::maxQueueLimit));
}

Deployment deploymentOf(const Scenario& scenario, const Option& option, const ReplayControl& control) {
    const ReplayFleet fleet = replayFleetOf(scenario, option);
    Deployment deployment{.scenario = scenario,
                          .option = option,
                          .instances = option.side == Side::Gpu ? 1 : option.queue.workers,
                          .servers = serverPods(option, scalingOf(scenario, fleet, modelPool)),
                          .loadTest = loadTestOf(option, control.stop)};
    if (const Pool* tier = option.preprocessingServers()) {
        deployment.gateways = {preprocessingPool, *tier, scalingOf(scenario, fleet, preprocessingPool), std::nullopt,
                               requestableOn(tier->instance())};
    }
    if (canReplay(scenario, option))
        deployment.replay = replay(scenario, fleet, control, requestsWorthReplaying(scenario.replay));
    setQueueLimit(deployment, fleet);
    return deployment;
}

} // namespace inferplan

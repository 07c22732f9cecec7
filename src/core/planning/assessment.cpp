#include "core/planning/assessment.h"

#include <cmath>

namespace inferplan {
namespace {

bool isOverCpuLimit(const Job& job, const Fleet& fleet) {
    return cpuBusy(job, fleet) > job.target.cpuLimit * (1 + 1e-9);
}

Shortfall shortfallByArithmetic(const Job& job, const Fleet& fleet, double load) {
    if (!fleet.layout->fits)
        return Shortfall::Memory;
    if (fleet.count <= job.target.spares || (fleet.gateways && fleet.gateways->count <= job.target.spares))
        return Shortfall::NoSpare;
    if (load >= 1)
        return Shortfall::Unstable;
    return load > highestResolvedLoad * (1 + 1e-9) ? Shortfall::NearLimit : Shortfall::None;
}

bool straddlesTarget(const Job& job, const Running& running) {
    return running.latency &&
           std::abs(job.target.latency / running.latency->atTarget - 1) < running.latency->relativeError;
}

Shortfall shortfallWhenRunning(const Job& job, const Fleet& fleet, const Running& running) {
    constexpr double widestErrorToDecideOn = 0.1;
    if (job.effort == Effort::Confirm && straddlesTarget(job, running) &&
        running.latency->relativeError > widestErrorToDecideOn)
        return Shortfall::NearLimit;
    if (running.latency->atTarget > job.target.latency * (1 + 1e-9))
        return Shortfall::Latency;
    if (running.queue->dropShare > 1 - job.target.percentile)
        return Shortfall::Drops;
    return isOverCpuLimit(job, fleet) ? Shortfall::CpuLimit : Shortfall::None;
}

bool clearlyMisses(const Job& job, const Fleet& fleet) {
    const std::optional<Latency> latency = runFleet(job.with(Effort::Screen), fleet).latency;
    return !latency || latency->atTarget * (0.95 - 2 * latency->relativeError) > job.target.latency;
}

Cost costOf(const Job& job, const Fleet& fleet) {
    Cost cost;
    cost.perHour = fleet.price();
    cost.perMonth = cost.perHour * billingMonth;
    cost.perItem = costPerItem(cost.perHour, job.traffic.average);
    cost.perMillion = costPerMillion(cost.perHour, job.traffic.average);
    cost.perMillionAtFullLoad = costPerMillion(fleet.layout->offer.price, fleet.layout->throughput);
    for (int index = 0; index < enumCount<Pricing>; ++index) {
        const auto pricing = static_cast<Pricing>(index);
        const auto server = fleet.layout->offer.listing->under(pricing);
        const auto gateway = fleet.gateways ? fleet.gateways->offer.listing->under(pricing) : DollarsPerHour{};
        if (server && gateway)
            cost.byPricing.at(index) = *server * fleet.count + *gateway * (fleet.gateways ? fleet.gateways->count : 0);
    }
    return cost;
}

} // namespace

Assessment assess(const Job& job, const Fleet& fleet) {
    Assessment result{fleet, runFleet(job, fleet)};
    result.load = tightestOf(stageLoads(job, fleet)).load;
    result.shortfall = shortfallByArithmetic(job, fleet, result.load);
    if (result.shortfall != Shortfall::None)
        return result;
    if (job.effort != Effort::Sketch && straddlesTarget(job, result.running))
        result.running = runFleet(job, fleet, 4);
    result.shortfall = shortfallWhenRunning(job, fleet, result.running);
    return result;
}

std::optional<Assessment> assessIfItMeets(const Job& job, const Fleet& fleet) {
    if (shortfallByArithmetic(job, fleet, tightestOf(stageLoads(job, fleet)).load) != Shortfall::None ||
        isOverCpuLimit(job, fleet) || latencyBound(job, fleet) > job.target.latency * (1 + 1e-9))
        return std::nullopt;
    if (job.effort == Effort::Confirm && clearlyMisses(job, fleet))
        return std::nullopt;
    Assessment result = assess(job, fleet);
    return result.meetsTarget() ? std::optional(std::move(result)) : std::nullopt;
}

Option optionFrom(const Job& job, const Assessment& assessment) {
    const Fleet& fleet = assessment.fleet;
    const Layout& layout = *fleet.layout;
    Option option{.side = sideOf(layout.instance()),
                  .servers = {layout.offer, fleet.count},
                  .gateways = fleet.gateways,
                  .precision = layout.precision,
                  .coresPerWorker = layout.coresPerWorker,
                  .service = *layout.service,
                  .extraPerItem = layout.extraPerItem,
                  .queue = layout.queue,
                  .memory = layout.memory};
    option.serving = survivors(job, fleet.count);
    option.ratePerServer = ratePerMachine(job, option.serving);
    QueueSpec ofFullBatches = layout.queue; // A padded curve says nothing about other batch limits.
    ofFullBatches.curve = fullBatchCurve(layout);
    option.stability = stability(ofFullBatches, option.ratePerServer);
    option.queueResult = assessment.running.queue;
    option.latency = assessment.running.latency;
    option.stages = stageLoads(job, fleet);
    option.bottleneck = tightestOf(option.stages).stage;
    option.preprocessVcpus = job.preprocessVcpus();
    option.inferenceCores =
        job.traffic.peak / layout.service->curve.throughput(layout.queue.maxBatch) * layout.coresPerWorker;
    option.cpuBusy = cpuBusy(job, fleet);
    option.shortfall = assessment.shortfall;
    option.confirmed = job.effort == Effort::Confirm;
    option.cost = costOf(job, fleet);
    return option;
}

Dollars costPerItem(DollarsPerHour price, PerSecond rate) {
    return price * (1 / rate);
}

Dollars costPerMillion(DollarsPerHour price, PerSecond rate) {
    return costPerItem(price, rate) * 1e6;
}

} // namespace inferplan

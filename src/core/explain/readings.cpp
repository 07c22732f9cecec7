#include "core/explain/readings.h"

#include "core/explain/occupancy.h"

#include <algorithm>
#include <cmath>

namespace inferplan {

double smActivity(double busy, double smShare) {
    return busy * smShare;
}

double smShareOf(const NetworkWork& network, const Option& gpuOption, int batch) {
    const Gpu& gpu = *gpuOption.servers().instance().gpu;
    const Roof roof = roofOf(gpuOption);
    Seconds filled;
    Seconds total;
    for (const auto& [layer, count] : network.steps) {
        const auto waves = wavesOf(typicalLaunch(layer, batch, gpu.sms), gpu);
        const Seconds time = roof.leastTime(batchWork(layer, gpuOption.precision, batch)) * count;
        filled += waves ? time * waves->smShare : time;
        total += time;
    }
    return total > Seconds{} ? filled / total : 1;
}

double formedBatch(const Option& option) {
    const double mean = option.queueResult->meanBatch;
    return mean >= 1 ? mean : option.queue.maxBatch;
}

GpuReadings readingsOf(const std::optional<NetworkWork>& network, const Option& gpuOption) {
    constexpr double assumedSmShare = 0.5;
    GpuReadings readings{.busy = std::min(1.0, gpuOption.queueResult->busy),
                         .smShare = assumedSmShare,
                         .smShareAssumed = !network || !network->layersKnown,
                         .load = gpuOption.stability.load,
                         .roomyBatch = gpuOption.queue.maxBatch,
                         .trueLoad = gpuOption.stability.load};
    if (!readings.smShareAssumed)
        readings.smShare = smShareOf(*network, gpuOption, static_cast<int>(std::lround(formedBatch(gpuOption))));
    readings.smActivity = smActivity(readings.busy, readings.smShare);

    QueueSpec roomy = gpuOption.queue;
    roomy.maxBatch = std::min(Batching{}.maxBatch, gpuOption.memory.largestBatch());
    if (roomy.maxBatch > gpuOption.queue.maxBatch && maxThroughput(roomy) > gpuOption.stability.maxThroughput) {
        readings.roomyBatch = roomy.maxBatch;
        readings.trueLoad = gpuOption.ratePerServer / maxThroughput(roomy);
    }
    return readings;
}

} // namespace inferplan

#include "core/network/sample.h"

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

constexpr double maxSampledMachines = 2048;

int wholeMachines(double machines) {
    return static_cast<int>(std::clamp(std::round(machines), 1.0, maxSampledMachines));
}

/// Gives `machines` the capacity of `wanted` machines, which need not be a whole number.
void rescale(FixedTime& fixed, double wanted, int machines) {
    const double workers = fixed.workers * wanted / machines;
    fixed.workers = static_cast<int>(std::clamp(std::round(workers), 1.0, 1e6));
    fixed.occupancy = fixed.occupancy * (fixed.workers / workers);
}

} // namespace

PerSecond ratePerMachine(const ArrivalPattern& pattern, PerSecond rate, int machines) {
    if (pattern.shape != Shape::Cameras)
        return rate / machines;
    const double cameras = cameraCount(pattern, rate);
    return rate / cameras * std::ceil(cameras / machines);
}

QueueSystem sampleOf(const QueueSystem& whole, int machinesKept) {
    const auto rateIn = [&whole](PoolId pool) {
        return ratePerMachine(whole.pattern, whole.rate, whole.machines[pool]);
    };
    const PoolId servers = whole.path.stations.back().pool;
    const int serverCount = whole.machines[servers];
    QueueSystem sample{{}, whole.rate, whole.pattern, whole.machines, balancingOf(whole.pattern, whole.balancing)};

    // Machines that take turns at a fixed time act as one queue, so only a random split needs several of them.
    const bool atRandom = sample.balancing == Balancing::Random;
    const double kept = static_cast<double>(machinesKept) / (atRandom ? std::ranges::min(whole.machines) : serverCount);
    sample.machines[servers] = std::min(serverCount, wholeMachines(serverCount * kept));
    const PerSecond sampledRate = rateIn(servers) * sample.machines[servers];
    if (whole.pattern.shape == Shape::Cameras) {
        sample.rate = sampledRate;
        sample.pattern.cameraFps = whole.rate / cameraCount(whole.pattern, whole.rate);
    } else {
        sample.share = static_cast<double>(sample.machines[servers]) / serverCount;
    }

    for (Station station : whole.path.stations) {
        if (!station.queues())
            continue;
        if (auto* fixed = std::get_if<FixedTime>(&station.server)) {
            fixed->latency = {};
            if (station.pool != servers) {
                const double wanted = sampledRate / rateIn(station.pool);
                sample.machines[station.pool] = atRandom ? wholeMachines(wanted) : 1;
                rescale(*fixed, wanted, sample.machines[station.pool]);
            }
        }
        sample.path.stations.push_back(std::move(station));
    }
    return sample;
}

} // namespace inferplan

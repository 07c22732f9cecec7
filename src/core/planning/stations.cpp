#include "core/planning/stations.h"

#include "core/hardware/peaks.h"
#include "core/planning/option.h"

#include <algorithm>

namespace inferplan {
namespace {

Station vcpusOf(const Job& job, PoolId pool, int vcpus) {
    return {Stage::Preprocessing, pool, FixedTime{vcpus, job.preprocessing, job.preprocessing}};
}

/// A link is a station only for tensors. The size of a raw input is unknown.
void addLink(std::vector<Station>& stations, const Job& job, PoolId pool, const Instance& instance) {
    if (const Seconds time = job.tensor / instance.networkBaseline; time > Seconds{})
        stations.push_back({Stage::Network, pool, FixedTime{1, time, time}});
}

} // namespace

int spareVcpus(const Instance& instance) {
    return std::max(0, instance.vcpus - serverVcpus);
}

Seconds preprocessingOnWorker(Seconds preprocessing, const Instance& instance, int coresPerWorker) {
    return preprocessing / (coresPerWorker * instance.threadsPerCore);
}

std::vector<Station> preprocessingServerStations(const Job& job, const Instance& instance) {
    std::vector<Station> stations{vcpusOf(job, preprocessingPool, instance.vcpus)};
    addLink(stations, job, preprocessingPool, instance);
    return stations;
}

std::vector<Station> gpuMachineStations(const Job& job, const Instance& instance, bool preprocessesItself) {
    std::vector<Station> stations;
    if (preprocessesItself && job.preprocessing > Seconds{})
        stations.push_back(vcpusOf(job, modelPool, spareVcpus(instance)));
    else
        addLink(stations, job, modelPool, instance);
    if (const Seconds copy = job.tensor / (pcieBandwidth(instance) * instance.gpuCount); copy > Seconds{})
        stations.push_back({Stage::Pcie, modelPool, FixedTime{.occupancy = copy, .queues = false}});
    return stations;
}

std::vector<Station> cpuMachineStations(const Job& job, const Instance& instance, int coresPerWorker) {
    std::vector<Station> stations;
    if (job.preprocessing == Seconds{}) {
        addLink(stations, job, modelPool, instance);
        return stations;
    }
    const Seconds outsideBatch = job.preprocessing - preprocessingOnWorker(job.preprocessing, instance, coresPerWorker);
    return {{Stage::Preprocessing, modelPool, FixedTime{instance.vcpus, job.preprocessing, outsideBatch, false}}};
}

} // namespace inferplan

#include "core/network/station.h"

#include <algorithm>
#include <limits>

namespace inferplan {

PerSecond Station::throughput() const {
    const auto* fixed = std::get_if<FixedTime>(&server);
    return fixed ? fixed->workers / fixed->occupancy : maxThroughput(std::get<QueueSpec>(server));
}

bool Station::queues() const {
    const auto* fixed = std::get_if<FixedTime>(&server);
    return fixed == nullptr || fixed->queues;
}

QueueSpec Station::asQueue() const {
    const auto* fixed = std::get_if<FixedTime>(&server);
    return fixed ? QueueSpec{.curve = BatchCurve::fromLine({{}, fixed->occupancy}), .workers = fixed->workers}
                 : std::get<QueueSpec>(server);
}

PerSecond Path::throughputAt(const Station& station) const {
    double itemsPerRequest = 1;
    for (const Station& passed : std::span(stations.data(), &station + 1))
        itemsPerRequest *= passed.fanOut.mean;
    return station.throughput() / itemsPerRequest;
}

PerSecond Path::throughputOf(PoolId pool) const {
    PerSecond slowest{std::numeric_limits<double>::max()};
    for (const Station& station : stations) {
        if (station.pool == pool)
            slowest = std::min(slowest, throughputAt(station));
    }
    return slowest;
}

Seconds Path::transit() const {
    Seconds time;
    for (const Station& station : stations) {
        if (const auto* fixed = std::get_if<FixedTime>(&station.server))
            time += fixed->latency;
    }
    return time;
}

Balancing simplestBalancing(Balancing balancing, const Station& last) {
    const auto* batcher = std::get_if<QueueSpec>(&last.server);
    const bool takesConstantTime =
        batcher == nullptr || (batcher->maxBatch == 1 && batcher->jitter == 0 && !batcher->queueLimit);
    return balancing == Balancing::LeastOutstanding && takesConstantTime ? Balancing::RoundRobin : balancing;
}

Path pathThrough(QueueSpec batcher) {
    return {{{.server = std::move(batcher)}}};
}

} // namespace inferplan

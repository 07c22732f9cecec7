#include "core/network/network.h"

#include <numeric>

namespace inferplan {
namespace {

/// Times are kept from the start of a run, so a latency that equals the target may exceed it by their rounding.
constexpr double clockRounding = 1e-8;

/// Sorts by the time of entry into `sorted`. Departures are spread evenly enough for a bucket sort, which is several
/// times quicker than comparing them.
void sortByTime(std::span<const Request> requests, std::vector<Request>& sorted, std::vector<std::uint32_t>& ends) {
    constexpr std::uint32_t crowdedBucket = 32;
    const auto [first, last] = std::ranges::minmax(requests, {}, &Request::entered);
    const double span = last.entered - first.entered;
    const double scale = span > 0 ? static_cast<double>(2 * requests.size()) / span : 0;
    const auto bucketOf = [scale, origin = first.entered](const Request& request) {
        return static_cast<std::uint32_t>((request.entered - origin) * scale);
    };
    ends.assign(2 * requests.size() + 2, 0);
    std::uint32_t fullest = 0;
    for (const Request& request : requests)
        fullest = std::max(fullest, ++ends[bucketOf(request) + 1]);
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    sorted.resize(requests.size());
    for (const Request& request : requests)
        sorted[ends[bucketOf(request)]++] = request;
    if (fullest > crowdedBucket) {
        std::ranges::stable_sort(sorted, {}, &Request::entered);
        return;
    }
    for (std::size_t next = 1; next < sorted.size(); ++next) {
        for (std::size_t place = next; place > 0 && sorted[place].entered < sorted[place - 1].entered; --place)
            std::swap(sorted[place], sorted[place - 1]);
    }
}

} // namespace

Network::Network(const Path& path, Balancing balancing, Seconds latencyTarget, std::uint64_t maxBacklog)
    : m_latencyTarget(latencyTarget.value + clockRounding), m_maxBacklog(maxBacklog) {
    const auto isBoundary = [](const Station& station, const Station& next) {
        return std::holds_alternative<QueueSpec>(station.server) || next.pool != station.pool ||
               next.fanOut != FanOut{};
    };
    for (std::span<const Station> rest = path.stations; !rest.empty();) {
        const auto last = std::ranges::adjacent_find(rest, isBoundary);
        const std::span stations(rest.begin(), last == rest.end() ? last : last + 1);
        const Station& first = stations.front();
        m_legs.push_back({{stations, balancing, m_legs.size()}, first.pool, first.fanOut, m_transit});
        m_transit += Path{{stations.begin(), stations.end()}}.transit().value;
        m_forks = m_forks || first.fanOut != FanOut{};
        rest = rest.subspan(stations.size());
    }
}

void Network::resize(PoolId pool, int machines, int lost) {
    for (Leg& leg : m_legs) {
        if (leg.pool == pool)
            leg.machines.resize(machines, lost, leg.out);
        countDropped(leg.out.dropped);
    }
}

int Network::draining(PoolId pool) const {
    int machines = 0;
    for (const Leg& leg : m_legs)
        machines = std::max(machines, leg.pool == pool ? leg.machines.draining() : 0);
    return machines;
}

void Network::offer(std::span<const double> arrivals) {
    const auto admitted = static_cast<std::size_t>(std::min<std::uint64_t>(m_maxBacklog - backlog(), arrivals.size()));
    m_counts.requests += arrivals.size();
    m_counts.dropped += arrivals.size() - admitted;
    m_counts.overflowed += arrivals.size() - admitted;
    m_moving.resize(admitted);
    std::ranges::transform(arrivals.first(admitted), m_moving.begin(), [](double time) { return Request{time, time}; });
    advance(arrivals.back());
}

void Network::runUntil(Seconds time) {
    m_moving.clear();
    advance(time.value);
}

void Network::advance(double horizon) {
    for (Leg& leg : m_legs) {
        if (leg.fanOut != FanOut{}) {
            std::vector<Request> childless;
            m_families.fork(m_moving, leg.fanOut, childless);
            countServed(childless, leg.transitBefore);
        }
        leg.machines.offer(m_moving, leg.out);
        leg.machines.runUntil(horizon, leg.out);
        countDropped(leg.out.dropped);
        if (&leg == &m_legs.back())
            countServed(leg.out.departed, m_transit);
        else
            takeInOrder(leg.out.departed, horizon);
    }
}

/// Requests whose batch ends after the horizon stay behind, since others may yet overtake them.
void Network::takeInOrder(std::vector<Request>& departed, double horizon) {
    if (std::ranges::is_sorted(departed, {}, &Request::entered))
        m_moving.swap(departed);
    else
        sortByTime(departed, m_moving, m_bucketEnds);
    const auto later = std::ranges::upper_bound(m_moving, horizon, {}, &Request::entered);
    departed.assign(later, m_moving.end());
    m_moving.erase(later, m_moving.end());
}

void Network::countServed(std::vector<Request>& requests, double transit) {
    const auto latencyOf = [transit](const Request& request) { return request.entered - request.born + transit; };
    if (m_forks) {
        for (const Request& request : requests)
            count(m_families.join(request, {latencyOf(request)}));
    } else {
        m_counts.late += m_latencies.addEach(requests, latencyOf, m_latencyTarget);
        m_counts.served += requests.size();
    }
    requests.clear();
}

void Network::countDropped(std::vector<Request>& requests) {
    for (const Request& request : requests)
        count(m_families.join(request, {.isDropped = true}));
    requests.clear();
}

void Network::count(std::optional<Families::Outcome> outcome) {
    if (outcome && outcome->isDropped) {
        ++m_counts.dropped;
    } else if (outcome) {
        m_latencies.add(outcome->latency);
        m_counts.late += outcome->latency > m_latencyTarget ? 1 : 0;
        ++m_counts.served;
    }
}

} // namespace inferplan

#include "core/cancelled.h"
#include "core/network/network.h"
#include "core/network/sample.h"
#include "support/queues.h"

#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <map>
#include <numeric>

namespace inferplan {
namespace {

Station batcherOn(PoolId pool, const QueueSpec& spec, FanOut fanOut = {}) {
    return {Stage::Gpu, pool, spec, fanOut};
}

Station vcpusOn(PoolId pool, int vcpus, double ms) {
    return {Stage::Preprocessing, pool, FixedTime{vcpus, milliseconds(ms), milliseconds(ms)}};
}

/// Plays a path one event at a time, with a plain queue for each machine of each station. It shares no code with the
/// simulator. Each station needs a pool of its own, a fixed fan-out and no delay.
class EventByEvent {
public:
    EventByEvent(const Path& path, const std::vector<int>& machines, Balancing balancing)
        : m_path(path), m_balancing(balancing), m_turns(path.stations.size()) {
        for (const Station& station : path.stations)
            m_machines.emplace_back(machines[station.pool], Server{.idle = station.asQueue().workers});
    }

    std::vector<double> latencies(const std::vector<double>& arrivals) {
        m_ends.assign(arrivals.size(), 0);
        for (std::size_t request = 0; request < arrivals.size(); ++request)
            m_events.emplace(arrivals[request], [=, this](double now) { arrive(0, {request}, now); });
        for (; !m_events.empty(); m_events.erase(m_events.begin()))
            m_events.begin()->second(m_events.begin()->first);
        std::ranges::transform(m_ends, arrivals, m_ends.begin(), std::minus{});
        return m_ends;
    }

private:
    struct Server {
        std::deque<std::size_t> queue;
        int idle = 0;
        std::size_t outstanding = 0;
    };

    void arrive(std::size_t station, const std::vector<std::size_t>& requests, double now) {
        for (const std::size_t request : requests) {
            m_ends[request] = now;
            for (int part = 0; station < m_machines.size() && part < m_path.stations[station].fanOut.mean; ++part) {
                Server& server = pick(station);
                server.queue.push_back(request);
                ++server.outstanding;
            }
        }
        for (std::size_t machine = 0; station < m_machines.size() && machine < m_machines[station].size(); ++machine)
            startBatches(station, m_machines[station][machine], now);
    }

    Server& pick(std::size_t station) {
        std::vector<Server>& servers = m_machines[station];
        if (m_balancing == Balancing::Random)
            return servers[m_random.below(servers.size())];
        const std::size_t turn = ++m_turns[station] % servers.size();
        std::size_t best = turn;
        for (std::size_t step = 1; m_balancing == Balancing::LeastOutstanding && step < servers.size(); ++step) {
            const std::size_t other = (turn + step) % servers.size();
            best = servers[other].outstanding < servers[best].outstanding ? other : best;
        }
        return servers[best];
    }

    void startBatches(std::size_t station, Server& server, double now) {
        const QueueSpec spec = m_path.stations[station].asQueue();
        for (; server.idle > 0 && !server.queue.empty(); --server.idle) {
            const auto size = std::min<std::ptrdiff_t>(std::ssize(server.queue), spec.maxBatch);
            const std::vector<std::size_t> batch(server.queue.begin(), server.queue.begin() + size);
            server.queue.erase(server.queue.begin(), server.queue.begin() + size);
            m_events.emplace(now + spec.curve.time(static_cast<double>(size)).value, [=, this, &server](double end) {
                ++server.idle;
                server.outstanding -= batch.size();
                arrive(station + 1, batch, end);
                startBatches(station, server, end);
            });
        }
    }

    const Path& m_path;
    Balancing m_balancing;
    Random m_random{99};
    std::vector<std::size_t> m_turns;
    std::vector<std::vector<Server>> m_machines;
    std::multimap<double, std::function<void(double)>> m_events;
    std::vector<double> m_ends;
};

std::vector<double> poissonArrivals(double rate, std::size_t count) {
    std::vector<double> times(count);
    ArrivalStream({}, {rate}).fill(times);
    return times;
}

void play(Network& network, const std::vector<int>& machines, std::span<const double> arrivals) {
    for (PoolId pool = 0; pool < machines.size(); ++pool)
        network.resize(pool, machines[pool]);
    for (; !arrivals.empty(); arrivals = arrivals.subspan(std::min<std::size_t>(arrivals.size(), 100)))
        network.offer(arrivals.first(std::min<std::size_t>(arrivals.size(), 100)));
    network.drain();
}

TEST(Network, AgreesWithAnEventByEventSimulation) {
    const Path photos{{vcpusOn(1, 4, 6), batcherOn(0, referenceQueue(8))}};
    const Path crops{{batcherOn(0, lineQueue(3, 1, 8, 0, 2)), batcherOn(1, lineQueue(1, 0.2, 16), {4})}};
    const Path twoForks{{batcherOn(0, lineQueue(2, 1, 4)), batcherOn(1, lineQueue(1, 0.5, 8), {2}),
                         batcherOn(2, lineQueue(0.5, 0.1, 8), {3})}};
    const struct {
        const char* name;
        Path path;
        std::vector<int> machines;
        Balancing balancing;
        double rate;
        double tolerance; ///< It is wider where the two draw or break ties in different ways.
    } cases[] = {
        {"preprocessing servers in turn", photos, {2, 3}, Balancing::RoundRobin, 1400, 0.005},
        {"preprocessing servers at random", photos, {3, 5}, Balancing::Random, 1800, 0.03},
        {"the least outstanding of many",
         pathThrough(lineQueue(0, 10, 1)),
         {9},
         Balancing::LeastOutstanding,
         700,
         0.03},
        {"the least outstanding, batched", photos, {3, 5}, Balancing::LeastOutstanding, 2100, 0.03},
        {"four crops a frame", crops, {1, 2}, Balancing::RoundRobin, 800, 0.005},
        {"a fork within a fork", twoForks, {1, 1, 1}, Balancing::RoundRobin, 400, 0.005},
    };
    for (const auto& row : cases) {
        const std::vector<double> arrivals = poissonArrivals(row.rate, 40'000);
        std::vector<double> expected = EventByEvent(row.path, row.machines, row.balancing).latencies(arrivals);
        std::ranges::sort(expected);
        Network network(row.path, row.balancing, {1});
        play(network, row.machines, arrivals);
        ASSERT_EQ(network.counts().served, arrivals.size()) << row.name;
        const double mean = std::reduce(expected.begin(), expected.end()) / static_cast<double>(expected.size());
        EXPECT_NEAR(network.latencies().mean().value / mean, 1, row.tolerance) << row.name;
        EXPECT_NEAR(network.latencies().quantile(0.95).value / expected[expected.size() * 95 / 100], 1, row.tolerance)
            << row.name;
    }
}

TEST(Network, ARequestWithNoPartsEndsWhereItIs) {
    // Requests come alone. Each takes 10 ms, and then 1 ms for each of its parts, of which it has 0.7 on average.
    const Path path{{batcherOn(0, lineQueue(10, 0, 1)), batcherOn(1, lineQueue(0, 1, 1), {0.7, false})}};
    std::vector<double> arrivals(20'000);
    std::iota(arrivals.begin(), arrivals.end(), 0);
    Network network(path, Balancing::Random, milliseconds(10));
    play(network, {1, 1}, arrivals);
    EXPECT_NEAR(inMilliseconds(network.latencies().mean()), 10.7, 0.02);
    EXPECT_NEAR(static_cast<double>(network.counts().late) / 20'000, 1 - std::exp(-0.7), 0.01);
    EXPECT_NEAR(path.throughputOf(1).value, 1000 / 0.7, 1e-6);
}

TEST(Network, ServesOrDropsEveryRequestOnce) {
    QueueSpec limited = referenceQueue(4);
    limited.queueLimit = 3;
    const std::vector<double> arrivals = poissonArrivals(1000, 5000);
    std::vector<std::uint64_t> drops;
    for (const Balancing balancing : {Balancing::Random, Balancing::RoundRobin, Balancing::LeastOutstanding}) {
        const Path path{{batcherOn(1, lineQueue(0.1, 0, 1)), batcherOn(0, limited, {2})}};
        Network network(path, balancing, {1});
        play(network, {3, 1}, arrivals);
        EXPECT_EQ(network.counts().served + network.counts().dropped, arrivals.size()) << nameOf(balancing);
        drops.push_back(network.counts().dropped);
    }
    EXPECT_GT(drops[0], drops[1]);
    EXPECT_GT(drops[0], drops[2]);
}

TEST(Sample, OfAFleetHasTheLatencyOfTheWhole) {
    const Path path{{vcpusOn(1, 2, 6), batcherOn(0, referenceQueue(8))}};
    for (const Shape shape : {Shape::Random, Shape::Even, Shape::Bursts}) {
        for (const Balancing balancing : {Balancing::Random, Balancing::RoundRobin, Balancing::LeastOutstanding}) {
            const ArrivalPattern pattern{.shape = shape, .burstPeriod = milliseconds(200), .burstShare = 0.6};
            const QueueSystem whole{path, {40'000}, pattern, {80, 190}, balancing};
            const QueueSystem sample = sampleOf(whole, 32);
            ASSERT_EQ(sample.machines[0], 32);
            const double sampled = percentileMs(simulate(sample, {300'000}), 0.99) + inMilliseconds(path.transit());
            EXPECT_NEAR(sampled / percentileMs(simulate(whole, {300'000}), 0.99), 1, 0.04)
                << nameOf(shape) << " " << nameOf(balancing);
        }
    }
}

TEST(SteadyState, GivesUpOnlyOnAFleetThatIsFarFromTheTarget) {
    // The reference queue has a p99 of 12.0 ms at 500 a second.
    const QueueSystem system{pathThrough(referenceQueue(32)), {500}};
    const QueueResult hopeless = simulate(system, {1'000'000, 0.99, milliseconds(5), true});
    EXPECT_TRUE(hopeless.gaveUp);
    EXPECT_LT(hopeless.requests, 100'000U);
    EXPECT_GT(percentileMs(hopeless, 0.99), 5);
    EXPECT_FALSE(simulate(system, {1'000'000, 0.99, milliseconds(11.5), true}).gaveUp);
}

TEST(SteadyState, StopsInTheMiddleOfARun) {
    const std::stop_source source;
    source.request_stop();
    const QueueSystem system{pathThrough(referenceQueue(32)), {500}};
    EXPECT_THROW(static_cast<void>(simulate(system, {1'000'000'000}, source.get_token())), Cancelled);
}

} // namespace
} // namespace inferplan

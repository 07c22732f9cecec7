#include "core/queueing/batchserver.h"
#include "support/planning.h"

#include <gtest/gtest.h>

#include <cmath>

namespace inferplan {
namespace {

/// Sends each request to one of several machines at random, where it queues for a worker that takes a constant time.
/// Returns the requests of each machine in the order in which they leave it.
std::vector<std::vector<Request>> throughTier(const std::vector<Request>& requests, int machines, int workers,
                                              Seconds time, Random& random) {
    std::vector<std::vector<Request>> left(machines);
    for (const Request& request : requests) {
        std::vector<Request>& done = left[random.below(machines)];
        const double free = std::ssize(done) < workers ? 0 : done[done.size() - workers].entered;
        done.emplace_back(std::max(free, request.entered) + time.value, request.born);
    }
    return left;
}

/// Follows each request through a gateway's vCPUs, that gateway's link and a GPU server.
double wholePipelineP99Ms(const Scenario& scenario, const Option& option) {
    Random random(5);
    std::vector<Request> requests(250'000);
    double clock = 0;
    for (Request& request : requests) {
        clock -= std::log(random.uniform()) / scenario.traffic.peak.value;
        request = {clock, clock};
    }
    const Instance& gateway = option.preprocessingServers()->instance();
    const Seconds wire = inputBytes(scenario.model, scenario.preprocessing.tensor) / gateway.networkBaseline;
    std::vector<Request> sent;
    for (const auto& prepared : throughTier(requests, option.preprocessingServers()->count, gateway.vcpus,
                                            scenario.preprocessing.time, random)) {
        const std::vector<Request> overLink = throughTier(prepared, 1, 1, wire, random).front();
        const auto added = sent.insert(sent.end(), overLink.begin(), overLink.end());
        std::ranges::inplace_merge(sent, added, {}, &Request::entered);
    }
    Outflow out;
    for (const auto& share : throughTier(sent, option.servers().count, 1, {}, random)) {
        BatchServer server(option.queue);
        server.offer(share, out);
        server.runUntil(endOfTime, out);
    }
    std::vector<double> latencies(out.departed.size());
    std::ranges::transform(out.departed, latencies.begin(),
                           [](const Request& done) { return done.entered - done.born; });
    const auto p99 = latencies.begin() + std::ssize(latencies) * 99 / 100;
    std::ranges::nth_element(latencies, p99);
    return inMilliseconds({*p99});
}

TEST(EndToEndLatency, MatchesASimulationOfTheWholePipeline) {
    const struct {
        const char* name;
        double peak;
        int gateways;
        int servers;
        int maxBatch;
        TensorType tensor;
    } cases[] = {
        {"light load", 100, 1, 1, 32, TensorType::Uint8},
        {"the reference service with its spares lost", 500, 1, 1, 32, TensorType::Uint8},
        {"a busy GPU", 1000, 3, 1, 32, TensorType::Uint8},
        {"a large fleet", 3000, 8, 3, 32, TensorType::Uint8},
        {"a busy link", 500, 2, 1, 32, TensorType::Float32},
        {"small batches", 500, 2, 1, 4, TensorType::Uint8},
    };
    for (const auto& row : cases) {
        Scenario scenario = bareScenario(row.peak);
        scenario.gpu.count = row.servers;
        scenario.gpu.gatewayCount = row.gateways;
        scenario.batching.maxBatch = row.maxBatch;
        scenario.preprocessing.tensor = row.tensor;
        const Option gpu = sideOption(scenario, Side::Gpu);
        const double whole = wholePipelineP99Ms(scenario, gpu);
        // Each stage smooths the traffic for the next, which independent stages ignore: they err on the long side.
        EXPECT_GE(latencyMs(gpu) / whole, 0.98) << row.name;
        EXPECT_LE(latencyMs(gpu) / whole, 1.07) << row.name;
    }
}

TEST(EndToEndLatency, SmarterBalancingShortensTheTail) {
    const auto latencyUnder = [](Balancing balancing) {
        Scenario scenario = bareScenario(1100);
        scenario.batching.maxBatch = 1;
        scenario.gpu.count = 4;
        scenario.traffic.balancing = balancing;
        return latencyMs(sideOption(scenario, Side::Gpu));
    };
    EXPECT_LT(latencyUnder(Balancing::RoundRobin), 0.7 * latencyUnder(Balancing::Random));
    EXPECT_LT(latencyUnder(Balancing::LeastOutstanding), 0.7 * latencyUnder(Balancing::Random));
}

TEST(EndToEndLatency, ABurstQueuesOnceNotAtEveryStage) {
    // One gateway prepares 667 a second, so the 495th of 500 is ready after 742 ms, having arrived at 198 ms.
    // The GPU keeps up with that pace and adds a few milliseconds.
    Scenario scenario = bareScenario(500);
    scenario.traffic.pattern.shape = Shape::Bursts;
    scenario.gpu.count = 1;
    scenario.gpu.gatewayCount = 1;
    EXPECT_NEAR(latencyMs(sideOption(scenario, Side::Gpu)), 742 - 198 + 10, 8);
}

} // namespace
} // namespace inferplan

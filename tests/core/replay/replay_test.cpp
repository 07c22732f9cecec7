#include "core/network/solve.h"
#include "core/replay/replay.h"
#include "io/traffic/growth.h"

#include <gtest/gtest.h>

namespace inferplan {
namespace {

constexpr double t4Throughput = 32 / 26.84e-3;

ReplayFleet referenceT4s(int count) {
    return {pathThrough({BatchCurve::fromLine({milliseconds(2.2), milliseconds(0.77)}), 32}), {{count, {{0.526}}}}};
}

ReplayFleet withGateways(ReplayFleet fleet, int count) {
    fleet.pools.push_back({count, {{0.17}}});
    fleet.path.stations.insert(fleet.path.stations.begin(), {Stage::Preprocessing, preprocessingPool,
                                                             FixedTime{4, milliseconds(6), milliseconds(6)}});
    return fleet;
}

Scenario constantTraffic(double rate, double seconds) {
    Scenario scenario;
    scenario.traffic = {{rate}, {rate}};
    scenario.replay.traffic = ReplayTraffic::Constant;
    scenario.replay.duration = Seconds{seconds};
    return scenario;
}

double p99InMs(const Scenario& scenario, const ReplayFleet& fleet) {
    return inMilliseconds(replay(scenario, fleet).timeline.latency.value());
}

TEST(Replay, OfASurgeBacksUpUntilHelpArrives) {
    Scenario scenario = constantTraffic(800, 1500);
    scenario.replay.autoscaler.enabled = true;
    scenario.replay.autoscaler.metricWindow = {15};
    scenario.replay.startUp = {511};
    scenario.replay.incidents = {{.kind = IncidentKind::Surge, .at = Seconds{300}, .factor = 3000.0 / 800}};
    const Replay played = replay(scenario, referenceT4s(2));
    EXPECT_NEAR(static_cast<double>(played.timeline.maxBacklog), 314'500, 3000);
    EXPECT_NEAR(played.timeline.maxBacklogWork->value, 132, 1.5);
    EXPECT_NEAR(played.timeline.maxBacklogAt.value, 811, 1);
    EXPECT_EQ(played.timeline.samples.back().machines[modelPool], 5);
    EXPECT_FALSE(played.meetsTarget);

    // A mean over 120 s passes the tolerance, 1.1 x 2 x 715/s, after 42 s. That is two syncs later.
    scenario.replay.autoscaler.metricWindow = {120};
    EXPECT_NEAR(replay(scenario, referenceT4s(2)).timeline.maxBacklogAt.value, 841, 1);
}

TEST(Replay, NamesThePoolAtFaultAndHoldsEachAtItsMinimum) {
    Scenario scenario = constantTraffic(200, 900);
    scenario.replay.incidents = {{.kind = IncidentKind::Surge, .at = Seconds{60}, .factor = 15, .duration = {120}}};
    // The surge's 3,000/s needs 3 T4s at 1,192/s and 5 preprocessing servers at 667/s.
    const struct {
        int minServers;
        int minGateways;
        std::optional<PoolId> atFault;
    } cases[] = {{6, 2, preprocessingPool}, {2, 8, modelPool}, {6, 8, std::nullopt}};
    for (const auto& row : cases) {
        scenario.replay.autoscaler = {.enabled = true, .minMachines = row.minServers, .minGateways = row.minGateways};
        const Replay played = replay(scenario, withGateways(referenceT4s(2), 2));
        EXPECT_EQ(played.poolAtFault(), row.atFault) << row.minServers << " and " << row.minGateways;
        EXPECT_EQ(played.timeline.usage.back().begin()->first, row.minGateways);
    }
}

TEST(Replay, OfThreeShiftsCostsWhatTheirMachinesDo) {
    Scenario scenario;
    applyRecording(scenario, recordingOfRates("shifts", {{{}, {3}}, {hours(8), {6}}, {hours(16), {12}}}, hours(8)));
    scenario.traffic.pattern.shape = Shape::Even;
    scenario.replay.autoscaler = {.enabled = true, .targetLoad = 0.5, .metricWindow = {15}};
    const ReplayFleet fleet{pathThrough({BatchCurve::fromLine({{}, {0.5}})}),
                            {{12, {{0.526}, DollarsPerHour{0.526 * 0.6}}}}};
    const Replay played = replay(scenario, fleet);
    EXPECT_NEAR(played.cost.value, 88.37, 0.05);
    EXPECT_NEAR(played.purchase->fixedAtPeak.value, 151.49, 0.005);
    EXPECT_NEAR(played.purchase->cheapest.cost().value, 70.69, 0.05);
    EXPECT_EQ(played.purchase->cheapest.pools[modelPool].committed, 6);
}

TEST(Replay, OfEachShapeGivesItsKnownTail) {
    const struct {
        Shape shape;
        double p99;
    } cases[] = {{Shape::Even, 6.7}, {Shape::Random, 12.0}, {Shape::Bursts, 233}};
    for (const auto& row : cases) {
        Scenario scenario = constantTraffic(500, 1200);
        scenario.traffic.pattern.shape = row.shape;
        EXPECT_NEAR(p99InMs(scenario, referenceT4s(1)), row.p99, row.p99 * 0.02) << nameOf(row.shape);
    }
}

TEST(Replay, OfCamerasGivesTheirKnownTail) {
    const struct {
        bool inStep;
        int machines;
        double p99;
    } cases[] = {{false, 10, 37.9}, {true, 10, 61.3}, {true, 12, 51.5}, {true, 13, 49.5}};
    for (const auto& row : cases) {
        Scenario scenario = constantTraffic(300 * 15, 60);
        scenario.traffic.pattern = {.shape = Shape::Cameras, .camerasInStep = row.inStep};
        ReplayFleet fleet = referenceT4s(row.machines);
        fleet.path.batcher().curve = BatchCurve::fromLine({milliseconds(2.2), milliseconds(1.97)});
        EXPECT_NEAR(p99InMs(scenario, fleet), row.p99, row.p99 * 0.02) << row.machines;
    }
}

TEST(Replay, OfConstantTrafficAgreesWithTheSteadyState) {
    Random random(11);
    for (int round = 0; round < 12; ++round) {
        ReplayFleet fleet = referenceT4s(1 + static_cast<int>(random.below(4)));
        fleet.path.batcher().maxBatch = 1 << random.below(6);
        fleet.path.batcher().workers = 1 + static_cast<int>(random.below(2));
        fleet.path.batcher().maxDelay = milliseconds(random.below(2) == 0 ? 0 : 5);
        const PerSecond rate = maxThroughput(fleet.path.batcher()) * (0.1 + 0.65 * random.uniform());
        const double total = rate.value * fleet.pools[modelPool].planned;
        const double steady = inMilliseconds(solveQueue(fleet.path.batcher(), rate).latency->quantile(0.99));
        EXPECT_NEAR(p99InMs(constantTraffic(total, 600'000 / total), fleet), steady, steady * 0.04) << round;
    }
}

Scenario randomBadDay(Random& random) {
    Scenario scenario = constantTraffic(3000 * random.uniform(), 1 + 90 * random.uniform());
    scenario.traffic.pattern.shape = static_cast<Shape>(random.below(4));
    scenario.traffic.balancing = static_cast<Balancing>(random.below(3));
    ReplaySettings& settings = scenario.replay;
    settings.autoscaler = {.enabled = random.below(2) == 0,
                           .minMachines = 1,
                           .metric = static_cast<ScalingMetric>(random.below(2)),
                           .scaleDownWindow = {30 * random.uniform()}};
    settings.startUp = {40 * random.uniform()};
    settings.spotShare = random.below(2) == 0 ? 1 : 0.5;
    settings.incidents.resize(random.below(4));
    for (Incident& incident : settings.incidents) {
        incident = {static_cast<IncidentKind>(random.below(3)), *settings.duration * random.uniform(),
                    1 + static_cast<int>(random.below(3)), 3 * random.uniform(), Seconds{30 * random.uniform()}};
    }
    return scenario;
}

TEST(Replay, ServesOrDropsEveryRequest) {
    Random random(5);
    for (int round = 0; round < 80; ++round) {
        const Scenario scenario = randomBadDay(random);
        ReplayFleet fleet = referenceT4s(1 + static_cast<int>(random.below(3)));
        if (random.below(2) == 0)
            fleet = withGateways(fleet, 1 + static_cast<int>(random.below(4)));
        if (random.below(2) == 0)
            fleet.path.batcher().queueLimit = 1 + static_cast<int>(random.below(200));
        const Timeline timeline = replay(scenario, fleet).timeline;
        const RequestCounts& counts = timeline.counts;
        const double expected = Schedule(scenario).requests();
        EXPECT_EQ(counts.requests, counts.served + counts.dropped) << round;
        EXPECT_LE(counts.late, counts.served) << round;
        EXPECT_NEAR(static_cast<double>(counts.requests), expected, 50 + expected * 0.04) << round;
        EXPECT_EQ(replay(scenario, fleet).timeline.counts, counts) << round;
    }
}

TEST(Replay, DropsWhatArrivesWhileNoMachineRuns) {
    Scenario scenario = constantTraffic(100, 600);
    scenario.traffic.pattern.shape = Shape::Even;
    scenario.replay.startUp = {120};
    scenario.replay.incidents = {{IncidentKind::MachineLost, Seconds{100}}};
    EXPECT_EQ(replay(scenario, referenceT4s(1)).timeline.counts.dropped, 12'000U);
    EXPECT_EQ(replay(scenario, referenceT4s(2)).timeline.counts.dropped, 0U);
}

TEST(Replay, BacksUpAtGatewaysAndPaysForThem) {
    const Replay played = replay(constantTraffic(1000, 360), withGateways(referenceT4s(2), 1));
    EXPECT_NEAR(static_cast<double>(played.timeline.maxBacklog), (1000 - 4 / 6e-3) * 360, 2000);
    EXPECT_NEAR(played.cost.value, (2 * 0.526 + 0.17) / 10, 1e-9);
}

TEST(Replay, PaysForACommitmentWhileItIsIdle) {
    Scenario scenario = constantTraffic(10, 3600);
    scenario.market.pricing = Pricing::OneYear;
    scenario.replay.autoscaler.enabled = true;
    ReplayFleet fleet = referenceT4s(8);
    fleet.pools[modelPool].prices.committed = {0.3};
    EXPECT_NEAR(replay(scenario, fleet).cost.value, 8 * 0.3, 1e-9);
}

TEST(Replay, TellsWhatLosingTheSpotMachinesDoes) {
    ReplayFleet fleet = referenceT4s(2);
    fleet.pools[modelPool].prices.spot = {0.2};
    const SpotLoss survivable = replay(constantTraffic(500, 3600), fleet).purchase->spotLoss.value();
    EXPECT_EQ(survivable.lost[modelPool], 1);
    EXPECT_NEAR(inMilliseconds(survivable.latency.value()), 12, 0.6);

    Scenario busy = constantTraffic(2000, 600);
    busy.traffic.pattern.shape = Shape::Even;
    const double shortfall = (2000 - t4Throughput) * 300;
    EXPECT_NEAR(replay(busy, fleet).purchase->spotLoss->shortfall, shortfall, 1);
    busy.replay.incidents = {{IncidentKind::SpotReclaimed}};
    EXPECT_NEAR(static_cast<double>(replay(busy, fleet).timeline.maxBacklog), shortfall, 500);
}

TEST(Replay, BoundsItsBacklog) {
    const Timeline timeline = replay(constantTraffic(100'000, 30), referenceT4s(1)).timeline;
    EXPECT_LE(timeline.maxBacklog, limits::maxBacklog);
    EXPECT_NEAR(static_cast<double>(timeline.counts.overflowed), 1e6 - 30 * t4Throughput, 6000);
    EXPECT_EQ(timeline.counts.requests, timeline.counts.served + timeline.counts.dropped);
}

TEST(Replay, ShortensWhatIsTooLarge) {
    Scenario scenario;
    scenario.traffic = {{100'000}, {40'000}};
    const Replay part = replay(scenario, referenceT4s(100), {}, 500'000);
    EXPECT_TRUE(part.isPartial());
    EXPECT_NEAR(inHours(part.timeline.period.from), 14, 0.01);
    EXPECT_LE(part.timeline.counts.requests, 505'000U);
}

TEST(Replay, TellsItsProgressAndCanBeCancelled) {
    std::stop_source stop;
    std::vector<double> shares;
    const auto cancelHalfWay = [&](double share) {
        shares.push_back(share);
        if (share >= 0.5)
            stop.request_stop();
    };
    EXPECT_THROW((void)replay(constantTraffic(10, 86'400), referenceT4s(1), {stop.get_token(), cancelHalfWay}),
                 Cancelled);
    EXPECT_EQ(shares.size(), 50U);
}

} // namespace
} // namespace inferplan

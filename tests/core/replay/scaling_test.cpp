#include "core/queueing/random.h"
#include "core/replay/machinegroup.h"
#include "core/replay/scaling.h"

#include <gtest/gtest.h>

namespace inferplan {
namespace {

TEST(Autoscaler, FollowsTheRulesOfKubernetes) {
    const struct {
        const char* name;
        int current;
        int ready;
        double ratio;
        int wanted;
    } cases[] = {
        {"rounds up", 4, 4, 1.3, 6},
        {"within the tolerance above", 20, 20, 1.1, 20},
        {"within the tolerance below", 20, 20, 0.9, 20},
        {"past the tolerance", 20, 20, 1.11, 23},
        {"adds at most four to a few", 1, 1, 50, 5},
        {"at most doubles many", 5, 5, 50, 10},
        {"stops at the most", 80, 80, 2, 100},
        {"stops at the least", 8, 8, 0, 1},
        {"starting pods count as idle on the way up", 4, 2, 3, 6},
        {"unless that reverses the direction", 6, 2, 1.5, 6},
        // These two were run against Kubernetes 1.34's controller.
        {"pending pods do not count on the way down", 8, 4, 0.5, 2},
        {"even just outside the tolerance", 8, 4, 0.8, 4},
        {"and stay while the ready ones are within it", 8, 4, 0.95, 8},
        {"no metric, no change", 3, 0, 0, 3},
    };
    for (const auto& row : cases)
        EXPECT_EQ(Autoscaler(1, 100, {300}).decide({15}, row.current, row.ready, row.ratio), row.wanted) << row.name;
}

TEST(Autoscaler, ScalesDownToTheHighestAdviceOfTheWindow) {
    Autoscaler autoscaler(1, 100, {300});
    EXPECT_EQ(autoscaler.decide({15}, 10, 10, 1), 10);
    EXPECT_EQ(autoscaler.decide({30}, 10, 10, 0.6), 10);
    for (int second = 45; second <= 300; second += 15)
        EXPECT_EQ(autoscaler.decide({1.0 * second}, 10, 10, 0.2), 10) << second;
    EXPECT_EQ(autoscaler.decide({315}, 10, 10, 0.2), 6);
    EXPECT_EQ(autoscaler.decide({330}, 6, 6, 0.3), 2);
}

TEST(ScalingMeter, ShowsAStepGraduallyOverItsWindow) {
    for (const double window : {15, 50, 120}) {
        // Traffic doubles at the start, from the target of two machines.
        ScalingMeter meter({.targetRate = {100}, .metricWindow = {window}}, {}, {200});
        for (int second = 15; second <= 180; second += 15) {
            EXPECT_NEAR(meter.ratio({{1.0 * second}, 400.0 * second}, 2), 1 + std::min(1.0, second / window), 1e-9)
                << window << " s window at " << second;
        }
    }
}

TEST(MachineGroup, PaysForStartingMachinesAndCancelsThemFirst) {
    MachineGroup group(Autoscaler(1, 100, {}), 2, {120});
    group.scale({15}, 3);
    EXPECT_EQ(group.starting(), 4);
    EXPECT_EQ(group.nextReadyTime(), Seconds{120});
    group.rent({15}, 0);
    group.scale({30}, 0.8);
    EXPECT_EQ(group.ready(), 2);
    EXPECT_EQ(group.starting(), 0);
    EXPECT_EQ(group.usage().at(6), Seconds{15});
}

TEST(Purchase, CommitsToSixOfTwelveSixAndThree) {
    const Usage day{{12, hours(8)}, {6, hours(8)}, {3, hours(8)}};
    const Prices prices{{0.526}, DollarsPerHour{0.526 * 0.6}};
    EXPECT_NEAR(costFixedAtPeak(day, prices).value, 151.49, 0.005);
    EXPECT_NEAR(mixWith(0, day, prices, 0).cost.value, 88.37, 0.005);
    const Mix best = cheapestMix(day, prices, 0.5);
    EXPECT_EQ(best.committed, 6);
    EXPECT_EQ(best.maxOnDemand, 6);
    EXPECT_NEAR(best.cost.value, 70.69, 0.005);
}

TEST(Purchase, UsesSpotOnlyWithinItsShareAndWhereItSaves) {
    const Usage steady{{10, hours(1)}};
    const struct {
        const char* name;
        Prices prices;
        int committed;
        int spot;
        double cost;
    } cases[] = {
        {"spot is cheapest", {{1}, {{0.6}}, {{0.3}}}, 7, 3, 5.1},
        {"a commitment is cheapest", {{1}, {{0.4}}, {{0.5}}}, 10, 0, 4},
        {"no commitment on sale", {{1}, std::nullopt, {{0.3}}}, 0, 3, 7.9},
        {"spot costs more", {{1}, std::nullopt, {{1.1}}}, 0, 0, 10},
    };
    for (const auto& row : cases) {
        const Mix mix = cheapestMix(steady, row.prices, 0.3);
        EXPECT_EQ(mix.committed, row.committed) << row.name;
        EXPECT_EQ(mix.maxSpot, row.spot) << row.name;
        EXPECT_NEAR(mix.cost.value, row.cost, 1e-9) << row.name;
    }
}

TEST(Purchase, CommitsToAMachineThatRunsLongerThanTheDiscountLeaves) {
    Random random(3);
    for (int round = 0; round < 100; ++round) {
        Usage usage;
        for (int hour = 0; hour < 24; ++hour)
            usage[1 + static_cast<int>(random.below(30))] += hours(1);
        const double price = random.uniform();
        int worthIt = 0;
        Seconds running = hours(24);
        for (const auto& [machines, time] : usage) {
            worthIt = running / hours(24) > price ? machines : worthIt;
            running = running - time;
        }
        EXPECT_EQ(cheapestMix(usage, {{1}, DollarsPerHour{price}}, 0).committed, worthIt) << round;
    }
}

} // namespace
} // namespace inferplan

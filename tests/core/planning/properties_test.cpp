#include "core/replay/replay.h"
#include "support/planning.h"

#include <gtest/gtest.h>

#include <cmath>

namespace inferplan {
namespace {

template <class Choice>
Choice oneOf(Random& random, std::initializer_list<Choice> choices) {
    return choices.begin()[random.below(choices.size())];
}

/// The reference service with another model, traffic, balancer and target.
Scenario variedScenario(Random& random) {
    Scenario scenario = referenceScenario();
    scenario.model = builtinModel(oneOf(random, {"resnet50", "resnet18", "vit_b_16", "mobilenet_v3_large"})).value();
    setPeakRate(scenario, {40 * std::pow(150, random.uniform())});
    scenario.traffic.pattern = {.shape = oneOf(random, {Shape::Random, Shape::Even, Shape::Bursts}),
                                .burstShare = 0.2 + 0.6 * random.uniform()};
    scenario.traffic.balancing = oneOf(random, {Balancing::Random, Balancing::RoundRobin, Balancing::LeastOutstanding});
    scenario.batching.maxBatch = oneOf(random, {1, 4, 32});
    scenario.target = {milliseconds(30 * std::pow(8, random.uniform())), oneOf(random, {0.95, 0.99, 0.999}), 0,
                       oneOf(random, {0.6, 1.0})};
    scenario.cpu.instance = "c6i.4xlarge";
    return scenario;
}

double priceOf(Planner& planner, const Scenario& scenario, Side side) {
    const Option option = planner.compare(scenario).side(side).value().option;
    return option.meetsTarget() ? option.cost.perHour.value : std::numeric_limits<double>::max();
}

TEST(AnyPlan, ThatMeetsItsTargetMeetsItInAConstantReplay) {
    Planner planner = builtinPlanner();
    Random random(11);
    int replayed = 0;
    for (int trial = 0; trial < 30; ++trial) {
        Scenario scenario = variedScenario(random);
        scenario.replay.traffic = ReplayTraffic::Constant;
        scenario.replay.duration = Seconds{std::ceil(1.5e6 / scenario.traffic.peak.value)};
        const Comparison comparison = planner.compare(scenario);
        for (const Option& option : {comparison.cpu.value().option, comparison.gpu.value().option}) {
            if (!option.meetsTarget())
                continue;
            EXPECT_TRUE(replay(scenario, replayFleetOf(scenario, option)).meetsTarget)
                << trial << " " << nameOf(option.side);
            ++replayed;
        }
    }
    EXPECT_GE(replayed, 45);
}

TEST(AnyPlan, CostsNoLessWithMoreTrafficATighterTargetOrANarrowerChoice) {
    const struct {
        const char* name;
        void (*change)(Scenario&);
    } changes[] = {
        {"more traffic", [](Scenario& s) { setPeakRate(s, s.traffic.peak * 1.03); }},
        {"a tighter target", [](Scenario& s) { s.target.latency = s.target.latency * 0.97; }},
        {"one type", [](Scenario& s) { s.cpu.instance = "c6i.2xlarge", s.gpu.instance = "g4dn.2xlarge"; }},
        {"one preprocessing type", [](Scenario& s) { s.preprocessing.gateway = "c6i.4xlarge"; }},
    };
    Planner planner = builtinPlanner();
    Random random(12);
    for (int trial = 0; trial < 14; ++trial) {
        Scenario scenario = variedScenario(random);
        scenario.cpu.instance = "c6i";
        scenario.gpu.instance = "g4dn";
        scenario.preprocessing.placement = Placement::Cheapest;
        for (const auto& [name, change] : changes) {
            Scenario harder = scenario;
            change(harder);
            for (const Side side : {Side::Cpu, Side::Gpu})
                EXPECT_GE(priceOf(planner, harder, side) + 1e-9, priceOf(planner, scenario, side)) << trial << name;
        }
    }
}

TEST(AnyPlan, OfBurstsOnManyCpusCostsNoLessAsTrafficGrows) {
    Planner planner = builtinPlanner();
    Scenario scenario = referenceScenario();
    scenario.model = builtinModel("vit_b_16").value();
    scenario.traffic.pattern.shape = Shape::Bursts;
    double previous = 0;
    for (const double peak : {391, 403, 415, 427}) {
        setPeakRate(scenario, {peak});
        const double price = priceOf(planner, scenario, Side::Cpu);
        EXPECT_GE(price, previous) << peak;
        previous = price;
    }
}

TEST(LargeFleet, HasTheTailOfItsMarkovChain) {
    // Even arrivals at 1,000 a second are split at random over machines that take 10 ms each. A machine's backlog
    // is then a Markov chain in whole milliseconds, whose stationary distribution gives these figures. 98 machines are
    // the fewest that meet the target.
    Scenario scenario = bareScenario(1000);
    scenario.model = timedModel("t4", Precision::Fp16, 0, 10);
    scenario.traffic.pattern.shape = Shape::Even;
    scenario.batching.maxBatch = 1;
    scenario.preprocessing.time = {};
    scenario.target.latency = milliseconds(25);
    scenario.target.percentile = 0.999;
    const Option planned = sideOption(scenario, Side::Gpu);
    EXPECT_NEAR(planned.serving, 100, 3);
    scenario.replay.traffic = ReplayTraffic::Constant;
    scenario.replay.duration = Seconds{1000};
    EXPECT_TRUE(replay(scenario, replayFleetOf(scenario, planned)).meetsTarget);
    for (const auto& [servers, ms] : {std::pair{16, 79}, {32, 39}, {60, 29}, {100, 25}, {160, 22}}) {
        scenario.gpu.count = servers;
        EXPECT_NEAR(latencyMs(sideOption(scenario, Side::Gpu)) / ms, 1, 0.03) << servers;
    }
}

} // namespace
} // namespace inferplan

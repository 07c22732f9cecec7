#include "core/planning/analysis.h"
#include "core/planning/assessment.h"
#include "core/planning/sidesearch.h"
#include "core/planning/stations.h"
#include "support/planning.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

namespace inferplan {
namespace {

Catalog catalogOf(const std::set<std::string>& names) {
    Catalog catalog = builtinCatalog();
    std::erase_if(catalog.instances, [&](const Instance& instance) { return !names.contains(instance.name); });
    return catalog;
}

Scenario openScenario(double peak) {
    Scenario scenario = referenceScenario();
    setPeakRate(scenario, {peak});
    scenario.cpu = scenario.gpu = {};
    scenario.preprocessing = {.time = scenario.preprocessing.time};
    return scenario;
}

/// Every layout with every count and every gateway tier, with no bound and no bisection.
std::optional<DollarsPerHour> priceByBruteForce(const Job& job, const SideSearch& search, int maxMachines) {
    std::optional<DollarsPerHour> best;
    const auto consider = [&](const Fleet& fleet) {
        if ((!best || fleet.price() < *best) && bottleneckLoad(job, fleet) < 1 && assess(job, fleet).meetsTarget())
            best = fleet.price();
    };
    for (int count = 1; count <= maxMachines; ++count) {
        for (const Layout& layout : search.layouts) {
            if (layout.preprocessesItself) {
                consider({job, layout, count});
                continue;
            }
            for (const Offer& gateway : search.rules.preprocessingServers) {
                for (Pool feeders{gateway, 1}; feeders.count <= maxMachines; ++feeders.count)
                    consider({job, layout, count, &feeders});
            }
        }
    }
    return best;
}

TEST(Search, FindsWhatBruteForceFinds) {
    const Catalog catalog = catalogOf({"c6i.xlarge", "c7i.4xlarge", "g4dn.xlarge", "g4dn.12xlarge", "g6.2xlarge"});
    Planner planner(catalog, builtinCalibration());
    Random random(6);
    int compared = 0;
    for (int trial = 0; trial < 16; ++trial) {
        Scenario scenario = openScenario(20 * std::pow(100, random.uniform()));
        scenario.target.latency = milliseconds(16 * std::pow(8, random.uniform()));
        scenario.target.spares = trial % 3;
        scenario.batching.automatic = trial % 4 == 0;
        scenario.search.precisions = {Precision::Fp16, Precision::Bf16};
        const Job job(planner.workspace(), scenario, Effort::Screen);
        for (const Side side : {Side::Cpu, Side::Gpu}) {
            const SideSearch search(job, scenario, side, scenario.side(side));
            const auto expected = priceByBruteForce(job, search, 30);
            if (!expected)
                continue;
            EXPECT_NEAR(search.lowestPrice(job).value().value, expected->value, 1e-9) << trial << " " << nameOf(side);
            ++compared;
        }
    }
    EXPECT_GE(compared, 24);
}

TEST(Search, OneMachineFewerMissesTheTarget) {
    Planner planner = builtinPlanner();
    Random random(7);
    for (int trial = 0; trial < 12; ++trial) {
        Scenario scenario = referenceScenario();
        setPeakRate(scenario, {50 * std::pow(400, random.uniform())});
        scenario.target.latency = milliseconds(40 + 100 * random.uniform());
        scenario.batching.maxBatch = 1 + static_cast<int>(random.below(64));
        const Option gpu = planner.compare(scenario).gpu.value().option;
        ASSERT_TRUE(gpu.meetsTarget()) << trial;
        EXPECT_LE(gpu.latency->atTarget, scenario.target.latency);
        EXPECT_LE(gpu.cpuBusy, scenario.target.cpuLimit);
        scenario.gpu.count = gpu.servers().count - 1;
        scenario.gpu.gatewayCount = gpu.preprocessingServers()->count;
        EXPECT_FALSE(planner.compare(scenario).gpu->option.meetsTarget()) << trial;
    }
}

TEST(Search, WhatAPlannerRemembersNeverChangesAnAnswer) {
    Planner used = builtinPlanner();
    for (const double peak : {30.0, 4000.0})
        ASSERT_TRUE(overviewOf(used, openScenario(peak)).comparison.recommended);
    const Option again = used.compare(referenceScenario()).cpu->option;
    const Option fresh = sideOption(referenceScenario(), Side::Cpu);
    EXPECT_EQ(again.cost.perHour, fresh.cost.perHour);
    EXPECT_EQ(again.latency->atTarget, fresh.latency->atTarget);
}

TEST(Search, RememberedPricesNeverChangeTheBreakEven) {
    using Edit = void (*)(Scenario&);
    const Edit edits[] = {
        [](Scenario& s) { setPeakRate(s, {4000}); },
        [](Scenario& s) { s.batching.maxBatch = 2; },
        [](Scenario& s) { s.batching.maxBatch = 64; },
        [](Scenario& s) { s.traffic.average = {1000}; },
        [](Scenario& s) { s.target.latency = milliseconds(60); },
        [](Scenario& s) { s.market.pricing = Pricing::Spot; },
        [](Scenario& s) { s.preprocessing.time = milliseconds(20); },
    };
    const auto costs = [](const BreakEven& curves) {
        std::vector<double> all;
        for (const auto& points : {curves.cpu, curves.gpu, curves.cpuInt8}) {
            for (const CostPoint& point : points)
                all.insert(all.end(), {point.peak.value, point.perMillion.value_or(Dollars{}).value});
        }
        return all;
    };
    Planner used = builtinPlanner();
    Scenario scenario = referenceScenario();
    for (const Edit edit : edits) {
        edit(scenario);
        Planner fresh = builtinPlanner();
        EXPECT_EQ(costs(breakEven(used, scenario)), costs(breakEven(fresh, scenario)));
    }
}

TEST(Search, RanksEveryInstanceOfTheRegionInOrder) {
    const Scenario scenario = referenceScenario();
    const std::vector<Option> options = builtinPlanner().rankOptions(scenario);
    std::set<std::string> names;
    for (const Option& option : options) {
        names.insert(option.servers().instance().name);
        EXPECT_TRUE(std::ranges::count(precisionsOf({option.servers().offer}), option.precision) == 1);
    }
    EXPECT_EQ(names.size(),
              offersIn(builtinCatalog(), {}, Side::Cpu).size() + offersIn(builtinCatalog(), {}, Side::Gpu).size());
    EXPECT_TRUE(std::ranges::is_sorted(options, {}, [](const Option& option) {
        return std::pair(!option.meetsTarget(), std::round(option.cost.perHour.value * 1e6));
    }));
    EXPECT_TRUE(options.front().confirmed);
}

TEST(Search, AnAdoptedOptionPlansToTheSameFleet) {
    Planner planner = builtinPlanner();
    const std::vector<Option> options = planner.rankOptions(openScenario(2500));
    for (const Side side : {Side::Cpu, Side::Gpu}) {
        const Option& chosen = *std::ranges::find(options, side, &Option::side);
        Scenario scenario = openScenario(2500);
        adoptOption(scenario, chosen, builtinCatalog());
        EXPECT_NEAR(planner.compare(scenario).side(side)->option.cost.perHour.value, chosen.cost.perHour.value, 1e-9);
    }
}

TEST(Search, OfEqualPricesTakesTheFaster) {
    // Two machines of any size are the least that a trickle can have, so every batch setting costs the same.
    Scenario scenario = referenceScenario();
    setPeakRate(scenario, {5});
    scenario.batching = {.maxBatch = 8, .maxDelay = milliseconds(20), .automatic = true};
    EXPECT_EQ(sideOption(scenario, Side::Gpu).queue.maxDelay, Seconds{});
    scenario.cpu = {.instance = "c6i.8xlarge", .precision = Precision::Fp32};
    EXPECT_GT(sideOption(scenario, Side::Cpu).coresPerWorker, 2);
}

TEST(Search, SaysWhyNothingMeetsTheTarget) {
    const struct {
        const char* name;
        void (*change)(Scenario&);
        Shortfall shortfall;
    } cases[] = {
        {"a target below one photo's own time", [](Scenario& s) { s.target.latency = milliseconds(5); },
         Shortfall::Latency},
        {"weights larger than the GPU", [](Scenario& s) { s.model.parameters = 20e9; }, Shortfall::Memory},
        {"one machine and one spare", [](Scenario& s) { s.gpu.count = 1; }, Shortfall::NoSpare},
        {"gateways over the limit", [](Scenario& s) { s.gpu.gatewayCount = 2, s.target.cpuLimit = 0.3; },
         Shortfall::CpuLimit},
        {"a short queue", [](Scenario& s) { s.gpu.count = 2, s.batching.queueLimit = 3; }, Shortfall::Drops},
        {"a load of 99 %", [](Scenario& s) { s.gpu.count = 2, s.traffic.peak = {1180}; }, Shortfall::NearLimit},
    };
    for (const auto& row : cases) {
        Scenario scenario = referenceScenario();
        row.change(scenario);
        EXPECT_EQ(nameOf(sideOption(scenario, Side::Gpu).shortfall), nameOf(row.shortfall)) << row.name;
    }
}

TEST(Search, TheCpuLimitHoldsOnTheMachineWithTheMostCameras) {
    // One camera keeps one core 90 % busy, and idle machines beside it would not change that.
    Scenario scenario = bareScenario(10 * 15);
    scenario.model = timedModel("c6i.large", Precision::Fp32, 0, 60);
    scenario.preprocessing.time = {};
    scenario.target.cpuLimit = 0.6;
    scenario.traffic.pattern = {.shape = Shape::Cameras, .cameraFps = {15}};
    scenario.cpu.instance = "c6i.large";
    EXPECT_EQ(nameOf(sideOption(scenario, Side::Cpu).shortfall), nameOf(Shortfall::CpuLimit));
}

TEST(Search, NoFleetBeatsItsLatencyBound) {
    Planner planner = builtinPlanner();
    Random random(8);
    for (int trial = 0; trial < 90; ++trial) {
        Scenario scenario = bareScenario(30 * std::pow(100, random.uniform()));
        const Shape shapes[] = {Shape::Random, Shape::Bursts, Shape::Cameras};
        scenario.traffic.pattern = {.shape = shapes[trial % 3], .burstShare = random.uniform(), .camerasInStep = true};
        scenario.batching.maxBatch = 1 + static_cast<int>(random.below(32));
        const Job job(planner.workspace(), scenario, Effort::Confirm);
        const SideSearch search(job, scenario, Side::Gpu, scenario.gpu);
        const Layout& layout = search.layouts.front();
        const Offer& feeder = search.rules.preprocessingServers.front();
        Job lenient = job; // A fleet that is sized for its target would have no burst left to drain.
        lenient.target.latency = hours(1);
        const Pool feeders{feeder, minMachines(lenient, preprocessingServerStations(job, *feeder.instance), 0.85)};
        const Fleet fleet(job, layout, minServers(lenient, layout, 0.85), &feeders);
        EXPECT_LE(latencyBound(job, fleet).value, 1.01 * runFleet(job, fleet).latency.value().atTarget.value) << trial;
    }
}

TEST(Search, SizesTheHighestRateThatAScenarioMayHave) {
    // A T4 carries 1,192 a second, and no stage is loaded above 98 %.
    Scenario scenario = referenceScenario();
    setPeakRate(scenario, limits::maxRate);
    const Option gpu = sideOption(scenario, Side::Gpu);
    EXPECT_TRUE(gpu.meetsTarget());
    EXPECT_GE(gpu.serving, 1e7 / 1192.3 / 0.98);
    EXPECT_LE(gpu.serving, 1e7 / 1192.3 / 0.9);
}

TEST(Search, OpenVinoTakesAFullBatchsTimeForEveryBatch) {
    // One core carries 100 a second only in batches above 5, so it takes the limit of 8, and t(8) is 40 + 8 x 2 = 56
    // ms.
    const auto loneRequestMs = [](Runtime runtime) {
        Scenario scenario = bareScenario(100);
        scenario.model = timedModel("c6i.large", Precision::Fp32, 40, 2);
        scenario.model.timings.front().runtime = runtime;
        scenario.preprocessing.time = {};
        scenario.batching.maxBatch = 8;
        scenario.target.latency = {1};
        scenario.cpu = {.instance = "c6i.large", .precision = Precision::Fp32, .count = 1};
        const Option cpu = sideOption(scenario, Side::Cpu);
        EXPECT_EQ(cpu.queue.maxBatch, 8);
        EXPECT_EQ(cpu.stability.minStableBatch, 6);
        return inMilliseconds(cpu.queue.curve.time(1));
    };
    EXPECT_NEAR(loneRequestMs(Runtime::OpenVino), 56, 1e-9);
    EXPECT_NEAR(loneRequestMs(Runtime::OnnxRuntime), 42, 1e-9);
}

TEST(Search, AModelThatFitsNowhereComesNearestOnTheMostMemory) {
    Scenario scenario = referenceScenario();
    scenario.model.parameters = 100e9;
    EXPECT_EQ(sideOption(scenario, Side::Cpu).servers().instance().name, "c6i.32xlarge");
}

TEST(Search, MovingToAnotherCloudOpensWhatItDoesNotSell) {
    Scenario scenario = referenceScenario();
    setMarket(scenario, {.provider = "gcp"}, builtinCatalog());
    const Option gpu = sideOption(scenario, Side::Gpu);
    EXPECT_EQ(scenario.market.region, "us-central1");
    EXPECT_EQ(gpu.servers().instance().provider, "gcp");
    EXPECT_EQ(gpu.preprocessingServers()->instance().provider, "gcp");
}

TEST(Edits, APreparationTimeCarriesOverOnlyToTheSameKindOfInput) {
    const struct {
        ModelProfile model;
        double ms;
    } steps[] = {{{.name = "Another for photos", .item = "photo"}, 20},
                 {{.name = "For video", .item = "clip", .inputShape = {16, 3, 112, 112}}, 20},
                 {{.name = "For text", .item = "query"}, 0},
                 {{.name = "With its own", .item = "text", .preprocessTime = milliseconds(1)}, 1},
                 {{.name = "For tokens", .inputShape = {128}}, 1},
                 {{.name = "For frames", .item = "Frame"}, 6}};
    Scenario scenario = referenceScenario();
    scenario.preprocessing.time = milliseconds(20);
    for (const auto& [model, ms] : steps) {
        setModel(scenario, model);
        EXPECT_EQ(scenario.preprocessing.time, milliseconds(ms)) << model.name;
    }
}

TEST(Search, StopsWhenAsked) {
    Planner planner = builtinPlanner();
    std::stop_source source;
    planner.stopOn(source.get_token());
    source.request_stop();
    EXPECT_THROW(static_cast<void>(planner.rankOptions(referenceScenario())), Cancelled);
}

TEST(BreakEven, TheCheaperSideChangesOnlyInsideTheCrossing) {
    Planner planner = builtinPlanner();
    Scenario scenario = referenceScenario();
    const Crossing crossing = breakEven(planner, scenario).crossing.value();
    EXPECT_EQ(crossing.cheaperAbove, Side::Gpu);
    for (const double factor : {1.15, 2.0, 20.0}) {
        setPeakRate(scenario, crossing.from / factor);
        EXPECT_EQ(planner.compare(scenario).recommended, Side::Cpu) << factor;
        setPeakRate(scenario, crossing.to * factor);
        EXPECT_EQ(planner.compare(scenario).recommended, Side::Gpu) << factor;
    }
}

TEST(BreakEven, GoesOnWhereItPaused) {
    Planner paused = builtinPlanner();
    std::optional<BreakEven> costs;
    int calls = 0;
    for (; !costs; ++calls)
        costs = breakEven(paused, referenceScenario(), [sized = 0]() mutable { return ++sized == 50; });
    EXPECT_GT(calls, 2);
    Planner fresh = builtinPlanner();
    EXPECT_EQ(costs->crossing.value().from, breakEven(fresh, referenceScenario()).crossing.value().from);
}

TEST(BreakEven, PassesThroughThePlanItself) {
    Planner planner = builtinPlanner();
    const std::vector<CostPoint> gpu = breakEven(planner, referenceScenario()).gpu;
    EXPECT_NEAR(std::ranges::find(gpu, PerSecond{500}, &CostPoint::peak)->perMillion->value, 3.33, 0.005);
}

TEST(Sensitivity, APriceFlipsTheVerdictAtTheRatioOfTheCosts) {
    Planner planner = builtinPlanner();
    const Comparison comparison = planner.compare(referenceScenario());
    const double ratio = comparison.cpu->option.cost.perHour / comparison.gpu->option.cost.perHour;
    const std::vector<Sensitivity> all = sensitivities(planner, referenceScenario());
    EXPECT_NEAR(std::ranges::find(all, Input::GpuPrice, &Sensitivity::input)->flipFactor.value() / ratio, 1, 0.02);
    EXPECT_NEAR(std::ranges::find(all, Input::CpuPrice, &Sensitivity::input)->flipFactor.value() * ratio, 1, 0.02);
}

TEST(Sensitivity, EveryOtherInputFlipsTheVerdictWhereAPlanOfItDoes) {
    // One CPU machine costs $0.085 and takes 40 ms, against $0.526 and 4 ms on a GPU.
    Scenario scenario = bareScenario(30);
    scenario.model.timings = {timedModel("t4", Precision::Fp16, 0, 4).timings[0],
                              timedModel("c6i.large", Precision::Fp32, 0, 40).timings[0]};
    scenario.cpu.instance = "c6i.large";
    scenario.preprocessing = {.time = milliseconds(10), .placement = Placement::SameMachine};
    scenario.target.latency = milliseconds(400);
    using Scale = void (*)(Scenario&, double);
    const std::pair<Input, Scale> inputs[] = {
        {Input::PeakRate, [](Scenario& s, double by) { setPeakRate(s, s.traffic.peak * by); }},
        {Input::LatencyTarget, [](Scenario& s, double by) { s.target.latency = s.target.latency * by; }},
        {Input::CpuBatchTime,
         [](Scenario& s, double by) { s.model.timings[1].curve = s.model.timings[1].curve.scaled(by); }},
        {Input::GpuBatchTime,
         [](Scenario& s, double by) { s.model.timings[0].curve = s.model.timings[0].curve.scaled(by); }},
        {Input::PreprocessTime, [](Scenario& s, double by) { s.preprocessing.time = s.preprocessing.time * by; }},
    };
    Planner planner = builtinPlanner();
    const std::vector<Sensitivity> all = sensitivities(planner, scenario);
    int flips = 0;
    for (const auto& [input, scale] : inputs) {
        const auto winnerAt = [&](double factor) {
            Scenario scaled = scenario;
            scale(scaled, factor);
            return planner.compare(scaled).recommended;
        };
        const std::optional<double> factor = std::ranges::find(all, input, &Sensitivity::input)->flipFactor;
        const double step = factor < 1 ? 1 / 1.03 : 1.03;
        EXPECT_NE(winnerAt(factor ? *factor / step : 8), Side::Gpu) << nameOf(input);
        EXPECT_EQ(winnerAt(factor ? *factor * step : 1.0 / 8), factor ? Side::Gpu : Side::Cpu) << nameOf(input);
        flips += factor ? 1 : 0;
    }
    EXPECT_GE(flips, 3);
}

TEST(QueueMap, EdgesFollowTheReferenceThroughputs) {
    Scenario scenario = bareScenario(500);
    scenario.gpu.gatewayCount = 10;
    Planner planner = builtinPlanner();
    const QueueMap map = queueMap(planner, scenario, sideOption(scenario, Side::Gpu));
    EXPECT_NEAR(map.stabilityEdge[0].value, 337, 0.5);
    EXPECT_NEAR(map.stabilityEdge[1].value, 535, 0.5);
    for (std::size_t row = 0; row < map.batches.size(); ++row) {
        EXPECT_LT(map.targetEdge[row].value(), map.stabilityEdge[row]);
        EXPECT_TRUE(map.latency[row].front());
        EXPECT_FALSE(map.latency[row].back());
    }
}

} // namespace
} // namespace inferplan

#include "core/planning/analysis.h"
#include "core/planning/findings.h"
#include "core/planning/investment.h"
#include "core/planning/question.h"
#include "core/replay/replay.h"
#include "support/planning.h"

#include <gtest/gtest.h>

#include <cmath>

namespace inferplan {
namespace {

Scenario withToday(const char* type, int count) {
    Scenario scenario = referenceScenario();
    scenario.today = {.instance = type, .count = count};
    return scenario;
}

TEST(TodaysFleet, OfFourG5HandlesWhatItsSpareVcpusCanPreprocess) {
    // Four machines have two spare vCPUs each, which take 6 ms a photo and may be 60 % busy.
    const SidePlan today = builtinPlanner().compare(withToday("g5.xlarge", 4)).today.value();
    EXPECT_EQ(today.option.pools.size(), 1U);
    EXPECT_NEAR(today.limit.value().maxRate.value, 4 * 2 / 0.006 * 0.6, 1e-6);
    EXPECT_EQ(today.limit->stoppedBy, Shortfall::CpuLimit);
    EXPECT_EQ(today.limit->bottleneck, Stage::Preprocessing);
}

TEST(TodaysFleet, OfFourG5CostsMoreThanTheReferenceFleet) {
    const Comparison comparison = builtinPlanner().compare(withToday("g5.xlarge", 4));
    EXPECT_NEAR(monthlySaving(comparison).value().value, (4 * 1.006 - 1.392) * 730, 1e-6); // $1,921.
    EXPECT_FALSE(paybackOf(comparison));
}

TEST(TodaysFleet, KeepsItsOwnCloudItsPricingAndServersThatHaveNoWork) {
    Scenario scenario = withToday("g4dn.xlarge", 2);
    scenario.today.preprocessingInstance = "c6i.xlarge";
    scenario.today.preprocessingCount = 3;
    scenario.today.pricing = Pricing::OnDemand;
    setMarket(scenario, {"gcp", "", Pricing::Spot}, builtinCatalog());
    for (const double preprocessingMs : {6.0, 0.0}) {
        scenario.preprocessing.time = milliseconds(preprocessingMs);
        EXPECT_NEAR(builtinPlanner().compare(scenario).today.value().option.cost.perHour.value, 2 * 0.526 + 3 * 0.17,
                    1e-9);
    }
}

TEST(TodaysFleet, ThatIsOwnedPaysBackFromTheRentThatItSaves) {
    Catalog catalog = builtinCatalog();
    Instance server = *catalog.instance("g4dn.2xlarge");
    server.name = server.family = "rack";
    server.ownership = {.purchase = {6000}, .life = billingYear * 3, .monthlyUpkeep = {108.08}};
    server.prices.resize(1);
    server.prices.front().perHour.fill(hourlyCost(*server.ownership));
    server.provider = "own";
    catalog.providers.push_back({"own", "Own servers", {server.prices.front().region}});
    catalog.instances.push_back(server);

    const Payback payback = paybackOf(Planner(catalog, builtinCalibration()).compare(withToday("rack", 2))).value();
    EXPECT_TRUE(payback.ownsToday);
    EXPECT_DOUBLE_EQ(payback.investment.purchase.value, 12'000);
    EXPECT_NEAR(payback.months.value(), 12'000 / (1016.16 - 216.16), 1e-6);
}

Scenario randomService(Random& random) {
    constexpr const char* models[] = {"resnet50", "resnet18", "vit_b_16"};
    constexpr Shape shapes[] = {Shape::Random, Shape::Random, Shape::Even, Shape::Bursts};
    Scenario scenario = referenceScenario();
    scenario.model = builtinModel(models[random.below(3)]).value();
    setPeakRate(scenario, {30 * std::pow(100, random.uniform())});
    scenario.traffic.pattern.shape = shapes[random.below(4)];
    scenario.traffic.balancing = random.below(3) == 0 ? Balancing::RoundRobin : Balancing::Random;
    scenario.batching.automatic = random.below(3) == 0;
    scenario.preprocessing.placement = random.below(2) == 0 ? Placement::Gateway : Placement::Cheapest;
    scenario.target.latency = milliseconds(50 * std::pow(6, random.uniform()));
    scenario.target.spares = static_cast<int>(random.below(2));
    scenario.target.cpuLimit = random.below(2) == 0 ? 0.6 : 1;
    scenario.target.gpuLimit = random.below(2) == 0 ? 0.8 : 1;
    return scenario;
}

TEST(AnyFleet, MeetsItsTargetAtItsMaxRateAndMissesAtThreePercentMore) {
    Planner planner = builtinPlanner();
    Random random(21);
    int checked = 0;
    for (int trial = 0; trial < 24; ++trial) {
        const Scenario scenario = randomService(random);
        const Comparison comparison = planner.compare(scenario);
        for (const SidePlan& plan : {comparison.cpu.value(), comparison.gpu.value()}) {
            if (!plan.option.meetsTarget())
                continue;
            Scenario held = scenario;
            holdFleet(held, plan.option);
            const auto meetsAt = [&](double factor) {
                setPeakRate(held, plan.limit.value().maxRate * factor);
                return planner.chooseFleets(held).side(plan.option.side).value().option.meetsTarget();
            };
            EXPECT_GE(plan.limit.value().maxRate, scenario.traffic.peak) << trial;
            EXPECT_TRUE(meetsAt(1)) << trial << " " << nameOf(plan.option.side);
            EXPECT_FALSE(meetsAt(1.03)) << trial << " " << nameOf(plan.option.side);
            ++checked;
        }
    }
    EXPECT_GE(checked, 36);
}

TEST(RateLimit, IsTheSameWhenItsSearchIsPausedAfterEveryTrial) {
    Planner planner = builtinPlanner();
    Comparison comparison = planner.chooseFleets(referenceScenario());
    int pauses = 0;
    while (!planner.addRateLimits(comparison, referenceScenario(), [] { return true; }))
        ASSERT_LT(++pauses, 200);
    EXPECT_GT(pauses, 2);
    EXPECT_EQ(comparison.gpu.value().limit.value().maxRate,
              builtinPlanner().compare(referenceScenario()).gpu.value().limit.value().maxRate);
}

TEST(GpuLimit, AddsMachinesUntilTheSurvivorsAreWithinIt) {
    // One T4 carries 1,192/s, so 2,000/s is 84 % of two and 56 % of three.
    Scenario scenario = referenceScenario();
    setPeakRate(scenario, {2000});
    EXPECT_EQ(sideOption(scenario, Side::Gpu).serving, 2);
    scenario.target.gpuLimit = 0.8;
    EXPECT_EQ(sideOption(scenario, Side::Gpu).serving, 3);
    scenario.gpu.count = 3;
    EXPECT_EQ(sideOption(scenario, Side::Gpu).shortfall, Shortfall::GpuLimit);
}

TEST(Budget, BuysAsMuchTrafficAsAnyCountOfTheSameMachines) {
    Planner planner = builtinPlanner();
    for (const double budget : {1100.0, 1800.0, 3000.0}) {
        Scenario scenario = referenceScenario();
        scenario.goal = {.kind = GoalKind::Carry, .budgetPerMonth = budget};
        const Comparison comparison = planner.compare(scenario);
        PerSecond most;
        for (int servers = 2; (servers * 0.526 + 2 * 0.17) * 730 <= budget; ++servers) {
            Scenario entered = withToday("g4dn.xlarge", servers);
            entered.today.preprocessingInstance = "c6i.xlarge";
            entered.today.preprocessingCount = static_cast<int>((budget / 730 - servers * 0.526) / 0.17);
            most = std::max(most, planner.compare(entered).today.value().limit.value().maxRate);
        }
        const SidePlan& gpu = comparison.gpu.value();
        EXPECT_NEAR(gpu.limit.value().maxRate / most, 1, 0.025) << budget;
        EXPECT_LE(gpu.option.cost.perMonth.value, budget);
        EXPECT_LE(comparison.cpu.value().option.cost.perMonth.value, budget);
        EXPECT_EQ(comparison.recommended, Side::Gpu);
        EXPECT_EQ(asPlanned(scenario, comparison).traffic.peak, gpu.limit->maxRate);
    }
}

TEST(Budget, BuysAProvenFleetThatCarriesNearlyAsMuchAsAnyWithTheSameGpu) {
    Planner planner = builtinPlanner();
    for (const double budget : {1500.0, 2717.0, 4000.0, 9000.0}) {
        Scenario scenario = referenceScenario();
        startAfresh(scenario);
        scenario.gpu = {.instance = "g5g", .precision = Precision::Fp16};
        scenario.batching.automatic = false;
        scenario.goal = {.kind = GoalKind::Carry, .budgetPerMonth = budget};
        const Option proven = planner.compare(scenario).gpu.value().option;
        scenario.search.prefer = Preference::Cheapest;
        EXPECT_LE(proven.cost.perMonth.value, budget);
        EXPECT_GE(proven.peak / planner.compare(scenario).gpu.value().option.peak, 0.87) << budget;
    }
}

TEST(Budget, BelowTheSmallestFleetBuysNone) {
    Scenario scenario = referenceScenario();
    scenario.goal = {.kind = GoalKind::Carry, .budgetPerMonth = 1000}; // Two of each type cost $1,016.
    const Comparison comparison = builtinPlanner().compare(scenario);
    EXPECT_FALSE(comparison.gpu);
    EXPECT_EQ(comparison.recommended, Side::Cpu);
}

Scenario nightlyJob() {
    Scenario scenario = referenceScenario();
    scenario.goal = {.kind = GoalKind::Deadline, .items = 50e6, .deadline = hours(6)};
    scenario.preprocessing.time = {};
    return scenario;
}

/// The hours that one T4 needs for the job, on the reference line of 2.2 ms and 0.77 ms an item.
constexpr double nightlyMachineHours = 50e6 / 32 * (0.0022 + 32 * 0.00077) / 3600;

TEST(Deadline, CostsTheMachineHoursAndOneStartUpForEachMachine) {
    const Option option = sideOption(nightlyJob(), Side::Gpu);
    const DeadlineRun run = option.run.value();
    EXPECT_EQ(option.servers().count, 2); // No spare is added.
    EXPECT_NEAR(run.cost.value - 2 * 0.526 * 300 / 3600, 6.13, 0.005);
    EXPECT_NEAR(inHours(run.duration), nightlyMachineHours / 2 + 300.0 / 3600, 1e-9);
    EXPECT_NEAR(option.cost.perMonth.value, 30 * run.cost.value, 1e-9);
    EXPECT_FALSE(option.latency);
}

TEST(Deadline, CountsInterruptionsCommitmentsAndLateFleets) {
    Scenario spot = nightlyJob();
    spot.market.pricing = Pricing::Spot;
    spot.goal.interruptionsPerHour = 0.6; // Each costs 5 minutes, so the work takes 5 % longer and two are too few.
    const Option onSpot = sideOption(spot, Side::Gpu);
    EXPECT_EQ(onSpot.servers().count, 3);
    EXPECT_NEAR(inHours(onSpot.run.value().duration), nightlyMachineHours * 1.05 / 3 + 300.0 / 3600, 1e-9);

    Scenario committed = nightlyJob();
    committed.market.pricing = Pricing::OneYear;
    const Cost cost = sideOption(committed, Side::Gpu).cost;
    EXPECT_NEAR(cost.perMonth.value, cost.perHour.value * 730, 1e-9);

    Scenario pinned = nightlyJob();
    pinned.gpu.count = 1;
    EXPECT_EQ(sideOption(pinned, Side::Gpu).shortfall, Shortfall::Deadline);
}

TEST(Deadline, HasNoCheaperPairOfCountsAndKeepsUpInItsReplay) {
    Scenario scenario = nightlyJob();
    scenario.preprocessing.time = milliseconds(6);
    scenario.goal.items = 3e6;
    scenario.goal.deadline = hours(0.5);
    const Option best = sideOption(scenario, Side::Gpu);
    for (int servers = 1; servers <= 6; ++servers) {
        for (int feeders = 1; feeders <= 12; ++feeders) {
            const double rate = std::min(servers * 32 / 0.02684, feeders * 4 / 0.006);
            const double runHours = (300 + 3e6 / rate) / 3600;
            if (runHours <= 0.5) {
                EXPECT_LE(best.run.value().cost.value, (servers * 0.526 + feeders * 0.17) * runHours + 1e-9);
            }
        }
    }
    const Scenario planned = asPlanned(scenario, {});
    EXPECT_TRUE(replay(planned, replayFleetOf(planned, best)).meetsTarget);
}

TEST(AnyQuestion, CanBeCancelled) {
    Scenario budget = withToday("g5.xlarge", 4);
    budget.goal.kind = GoalKind::Carry;
    std::stop_source stop;
    stop.request_stop();
    for (const Scenario& scenario : {referenceScenario(), budget, nightlyJob()}) {
        Planner planner = builtinPlanner();
        planner.stopOn(stop.get_token());
        EXPECT_THROW(static_cast<void>(overviewOf(planner, scenario)), Cancelled);
        EXPECT_THROW(static_cast<void>(alternativesTo(planner, scenario)), Cancelled);
    }
}

Scenario freshScenario() {
    Scenario scenario = referenceScenario();
    startAfresh(scenario);
    return scenario;
}

TEST(ProvenFleet, IsWithinTheLimitsOfANewScenarioAndNeverBelowTheCheapestPrice) {
    Planner planner = builtinPlanner();
    for (const double peak : {0.1, 80.0, 3000.0, 20'000.0}) {
        Scenario scenario = freshScenario();
        setPeakRate(scenario, {peak});
        const Comparison proven = planner.chooseFleets(scenario);
        scenario.search.prefer = Preference::Cheapest;
        const Option gpu = proven.gpu.value().option;
        EXPECT_TRUE(gpu.meetsTarget()) << peak;
        EXPECT_LE(gpu.stability.load, 0.8 + 1e-9) << peak;
        EXPECT_FALSE(needsAccuracyCheck(gpu.precision) || needsAccuracyCheck(proven.cpu.value().option.precision))
            << peak;
        EXPECT_FALSE(isExtrapolated(gpu)) << peak;
        EXPECT_GE(gpu.cost.perHour, planner.chooseFleets(scenario).gpu.value().option.cost.perHour) << peak;
    }
}

TEST(ProvenFleet, IsTheSimplerOfTwoWithinTenPercent) {
    // Two g4dn.2xlarge cost $1.504 an hour, 8 % more than the reference fleet of four machines.
    Scenario scenario = referenceScenario();
    scenario.gpu.instance = "g4dn";
    scenario.preprocessing.placement = Placement::Cheapest;
    EXPECT_NEAR(sideOption(scenario, Side::Gpu).cost.perHour.value, 1.392, 1e-9);
    scenario.search.prefer = Preference::Proven;
    EXPECT_NEAR(sideOption(scenario, Side::Gpu).cost.perHour.value, 2 * 0.752, 1e-9);
}

TEST(MeasuredHardware, IsNamedWhenAnotherFleetIsRecommended) {
    Scenario scenario = referenceScenario();
    const auto findingOn = [&scenario](const std::vector<Option>& options) -> std::optional<std::size_t> {
        const auto findings = findingsIn(scenario, builtinPlanner().compare(scenario), options, builtinCatalog(),
                                         std::chrono::year{2026} / 6 / 1);
        const auto found = std::ranges::find(findings, Concern::MeasuredOption, &Finding::concern);
        return found == findings.end() ? std::nullopt : found->option;
    };
    EXPECT_FALSE(findingOn(builtinPlanner().rankOptions(scenario))); // A built-in model's timings are not the user's.
    setModel(scenario, timedModel("l4", Precision::Fp16, 1, 0.4));
    const std::vector<Option> options = builtinPlanner().rankOptions(scenario);
    EXPECT_EQ(options.at(findingOn(options).value()).service.basis, Basis::Measured);
}

} // namespace
} // namespace inferplan

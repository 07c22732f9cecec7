#include "present/format.h"
#include "present/plan/cards.h"
#include "present/plan/scenarios.h"
#include "present/plan/verdict.h"
#include "present/plan/warnings.h"

#include <gmock/gmock.h>

namespace inferplan {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr auto soonAfterThePrices = 2026y / 6 / 1;

VerdictText verdictOn(const Scenario& scenario) {
    return verdictText(scenario, sharedPlanner().compare(scenario));
}

Card gpuCardOf(const Scenario& scenario, const Comparison* baseline = nullptr) {
    return cardFor(Side::Gpu, scenario, sharedPlanner().compare(scenario), baseline);
}

template <class Entry>
Entry keyed(const std::vector<Entry>& entries, std::string_view key) {
    const auto found = std::ranges::find(entries, key, &Entry::key);
    return found == entries.end() ? Entry{} : *found;
}

std::string warningOn(const Scenario& scenario, std::string_view id, std::span<const Option> options = {},
                      std::chrono::year_month_day today = soonAfterThePrices) {
    const auto warnings = warningsFor(scenario, sharedPlanner().compare(scenario), options, builtinCatalog(), today);
    const auto found = std::ranges::find(warnings, id, &Warning::id);
    return found == warnings.end() ? "" : found->text + " " + found->fix;
}

TEST(VerdictText, NamesTheFleetItsCostAndTheUnlikeBases) {
    const VerdictText text = verdictOn(referenceScenario());
    EXPECT_THAT(text.headline, StartsWith("Rent 2 × g4dn.xlarge + 2 × c6i.xlarge (GPU, FP16) for $1,016/month"));
    EXPECT_THAT(text.detail, AllOf(HasSubstr("evidence differs"), HasSubstr("reference")));
    EXPECT_EQ(text.command, "");
}

TEST(VerdictText, GivesTheMeasurementThatSettlesATie) {
    const VerdictText text = verdictOn(referenceWith(makeItATie));
    EXPECT_THAT(text.headline, StartsWith("A tie"));
    EXPECT_THAT(text.detail, AllOf(HasSubstr("time ResNet-50 in FP32"), HasSubstr("c6i.")));
    EXPECT_THAT(text.command,
                AllOf(HasSubstr("> timing.log\n"), HasSubstr("inferplan-cli import --model resnet50 timing.log")));
}

TEST(VerdictText, SaysWhatComesNearestAndWhatToRelax) {
    const VerdictText text = verdictOn(referenceWith([](Scenario& s) {
        s.target.latency = milliseconds(1);
        s.cpu.instance = "c6i.large"; // One core, far slower than a T4.
    }));
    EXPECT_THAT(text.headline, AllOf(HasSubstr("g4dn.xlarge"), HasSubstr("over the 1 ms target")));
    EXPECT_THAT(text.detail, HasSubstr("relax the target to"));
}

TEST(VerdictText, WordsTheMostSensitiveInput) {
    const std::pair<std::optional<double>, const char*> cases[] = {
        {0.55, "CPU batch time: it changes sides if that falls by 45%"},
        {1.2, "rises by 20%"},
        {3, "rises 3×"},
        {std::nullopt, "firm"},
    };
    for (const auto& [factor, expected] : cases)
        EXPECT_THAT(mostSensitiveInput(referenceScenario(), {{Input::CpuBatchTime, factor}}), HasSubstr(expected));
}

TEST(Card, ShowsTheReferenceFiguresWithTheirFormulas) {
    const Card card = gpuCardOf(referenceScenario());
    EXPECT_TRUE(card.recommended);
    EXPECT_EQ(card.basis.text, "reference");
    EXPECT_EQ(keyed(card.figures, "month").value, "$1,016");
    EXPECT_THAT(keyed(card.figures, "month").tooltip, HasSubstr("2 × $0.526/h + 2 × $0.17/h → $1.392/h"));
    EXPECT_EQ(keyed(card.figures, "million").value, "$3.33");
    EXPECT_EQ(keyed(card.figures, "load").value, "42%");
    EXPECT_THAT(keyed(card.figures, "load").tooltip, HasSubstr("500/s ÷ 1,192/s"));
    const std::pair<const char*, const char*> facts[] = {
        {"queue", "stable from batch 2"}, {"batch", "2.06"},       {"busy", "92%"},
        {"compute", "3 vCPUs"},           {"full-load", "$0.123"},
    };
    for (const auto& [key, expected] : facts)
        EXPECT_THAT(keyed(card.facts, key).text, HasSubstr(expected));
}

TEST(Card, NeverAdvisesABatchTooSlowForTheTarget) {
    // 1,250/s needs batches of 74, and two of those take 118 ms.
    const Card card = gpuCardOf(referenceWith([](Scenario& s) {
        setPeakRate(s, {2500});
        s.batching.maxBatch = 10;
        s.gpu.count = 3;
    }));
    EXPECT_THAT(card.status.tooltip, AllOf(HasSubstr("Add machines"), testing::Not(HasSubstr("batch limit"))));
}

TEST(Card, ShowsTheBacklogOfAnUnstableQueue) {
    const Card card = gpuCardOf(referenceWith(overloadTheGpu));
    EXPECT_THAT(keyed(card.facts, "queue").text, HasSubstr("+163/s"));
    EXPECT_THAT(keyed(card.facts, "busy").text, HasSubstr("100%"));
    EXPECT_EQ(card.status.tone, Tone::Bad);
    EXPECT_THAT(card.status.tooltip, HasSubstr("Raise the batch limit to at least 2"));
}

TEST(Card, CallsAFleetUnstableWhenAnEarlierStageCannotKeepUp) {
    const Card card = gpuCardOf(referenceWith([](Scenario& s) {
        s.preprocessing.placement = Placement::SameMachine;
        s.gpu.count = 2;
    }));
    EXPECT_EQ(keyed(card.facts, "queue").text, "Unstable: backlog +167/s"); // 500/s against 333/s.
}

TEST(Card, PricesNoFleetForAModelThatDoesNotFit) {
    const Card card = gpuCardOf(referenceWith([](Scenario& s) { s.model.parameters = 70e9; }));
    EXPECT_TRUE(card.figures.empty());
    EXPECT_THAT(card.emptyMessage, AllOf(HasSubstr("141 GB"), HasSubstr("16 GB")));
}

TEST(Card, ShowsDifferencesAgainstABaseline) {
    const Comparison baseline = sharedPlanner().compare(referenceScenario());
    const Card card = gpuCardOf(referenceWith([](Scenario& s) { s.gpu.count = 3; }), &baseline);
    EXPECT_EQ(keyed(card.figures, "month").change, "+$384"); // One more machine at $0.526 for 730 hours.
    EXPECT_EQ(keyed(card.figures, "month").changeTone, Tone::Bad);
    EXPECT_EQ(keyed(card.figures, "latency").changeTone, Tone::Good);
    EXPECT_THAT(card.fleetChange, StartsWith("was 2 × g4dn.xlarge"));
    EXPECT_EQ(keyed(gpuCardOf(referenceScenario(), &baseline).figures, "month").change, "");
}

TEST(Card, ExplainsASideWithNoMachine) {
    const Card card = cardFor(Side::Cpu, referenceScenario(), {});
    EXPECT_TRUE(card.figures.empty());
    EXPECT_THAT(card.emptyMessage, HasSubstr("No CPU machine"));
}

TEST(Warnings, NameEachUsualMistakeOnlyWhenItIsMade) {
    const struct {
        const char* id;
        void (*mistake)(Scenario&);
        const char* says;
    } cases[] = {
        {"misses-target", overloadTheGpu, "337/s of the 500/s"},
        {"starved-gpu", [](Scenario& s) { s.preprocessing.placement = Placement::SameMachine; }, "333/s"},
        {"float-tensors", [](Scenario& s) { s.preprocessing.tensor = TensorType::Float32; }, "602 kB"},
        {"fp32-on-tensor-cores", [](Scenario& s) { s.gpu.precision = Precision::Fp32; }, "65 TFLOPS"},
        {"int8-without-vnni", [](Scenario& s) { s.cpu = {"c6a", Precision::Int8}; }, "no VNNI"},
        {"accuracy-check", [](Scenario& s) { s.gpu.precision = Precision::Int8; }, "INT8"},
        {"no-spare", [](Scenario& s) { s.target.spares = 0; }, "one spare"},
        {"extrapolated", [](Scenario& s) { s.batching.maxBatch = 128; }, "above 32"},
        {"spot-prices", [](Scenario& s) { s.market.pricing = Pricing::Spot; }, "taken back"},
        {"near-limit",
         [](Scenario& s) {
             setPeakRate(s, {1130});
             s.target.latency = Seconds{1};
         },
         "95% full"},
    };
    for (const auto& [id, mistake, says] : cases) {
        EXPECT_THAT(warningOn(referenceWith(mistake), id), HasSubstr(says)) << id;
        EXPECT_EQ(warningOn(referenceScenario(), id), "") << id;
    }
}

TEST(Warnings, NoticeANearlyIdleGpu) {
    EXPECT_THAT(warningOn(referenceScenario(), "idle-gpu"), HasSubstr("4.9%")); // 116/s on two T4s of 1,192/s.
    EXPECT_EQ(warningOn(referenceWith([](Scenario& s) { s.traffic.average = s.traffic.peak; }), "idle-gpu"), "");
}

TEST(Warnings, NoticePricesOnceTheyAreSixMonthsOld) {
    const Scenario scenario = referenceScenario();
    Comparison comparison = sharedPlanner().compare(scenario);
    const RegionPrice listing{.date = "2020-01-15"};
    comparison.gpu->option.pools[preprocessingPool].offer.listing = &listing;
    const auto warnsOn = [&](std::chrono::year_month_day today) {
        return std::ranges::count(warningsFor(scenario, comparison, {}, builtinCatalog(), today), "old-prices",
                                  &Warning::id) == 1;
    };
    EXPECT_FALSE(warnsOn(2020y / 7 / 15));
    EXPECT_TRUE(warnsOn(2020y / 7 / 16));
}

TEST(Warnings, PointOutACheaperOption) {
    const Scenario scenario = referenceScenario();
    std::vector options{sharedPlanner().compare(scenario).gpu->option};
    EXPECT_EQ(warningOn(scenario, "cheaper-option", options), "");
    options[0].cost.perHour = options[0].cost.perHour / 2;
    EXPECT_THAT(warningOn(scenario, "cheaper-option", options), HasSubstr("$508/month, 50% less"));
}

TEST(Warnings, PointOutTheNearestOptionWhenNothingMeetsTheTarget) {
    const Scenario scenario = referenceWith([](Scenario& s) { s.target.latency = milliseconds(1); });
    std::vector options(2, sharedPlanner().compare(scenario).gpu->option);
    EXPECT_EQ(warningOn(scenario, "nearest-option", options), "");
    options[1].latency->atTarget = milliseconds(7);
    EXPECT_THAT(warningOn(scenario, "nearest-option", options), HasSubstr("p99 is 7 ms"));
}

TEST(Warnings, SayWhatAPricingLeavesOutAndWhatItAsksUpFront) {
    Scenario scenario = referenceScenario();
    EXPECT_EQ(warningOn(scenario, "unpriced-types") + warningOn(scenario, "paid-up-front"), "");
    scenario.market.pricing = Pricing::OneYear;
    EXPECT_THAT(warningOn(scenario, "unpriced-types"), HasSubstr("c8i"));
    const Comparison comparison = sharedPlanner().compare(scenario);
    EXPECT_THAT(warningOn(scenario, "paid-up-front"),
                HasSubstr(formatMoney(comparison.gpu->option.cost.perMonth * 12)));
    scenario.market = {"azure", "eastus", Pricing::OneYear};
    EXPECT_THAT(warningOn(scenario, "unpriced-cloud"), HasSubstr("on-demand prices for Azure"));
}

TEST(Warnings, ATypeThatCannotBeRentedIsPlannedOnlyWhenNamed) {
    const struct {
        Market market;
        const char* type;
        bool isAvailable;
    } cases[] = {{{}, "p3.2xlarge", false},
                 {{"gcp", "us-central1"}, "a3-highgpu-1g", false},
                 {{"gcp", "us-central1", Pricing::Spot}, "a3-highgpu-1g", true}};
    for (const auto& row : cases) {
        const std::vector<Offer> offers = offersIn(builtinCatalog(), row.market, Side::Gpu);
        EXPECT_EQ(std::ranges::count(offers, builtinCatalog().instance(row.type), &Offer::instance),
                  row.isAvailable ? 1 : 0);
        Scenario scenario = referenceScenario();
        scenario.market = row.market;
        scenario.preprocessing = {};
        scenario.gpu.instance = row.type;
        EXPECT_EQ(warningOn(scenario, "unavailable-type").empty(), row.isAvailable) << row.type;
    }
}

TEST(Warnings, PutProblemsBeforeHints) {
    const Scenario scenario = referenceWith(overloadTheGpu);
    const auto warnings = warningsFor(scenario, sharedPlanner().compare(scenario), {}, builtinCatalog(), 2040y / 1 / 1);
    EXPECT_EQ(warnings.front().id, "misses-target");
    EXPECT_EQ(warnings.back().id, "old-prices");
}

} // namespace
} // namespace inferplan

#include "io/catalog/applychanges.h"
#include "io/catalog/catalogedits.h"
#include "present/report/citation.h"
#include "present/report/words.h"

#include <gmock/gmock.h>

namespace inferplan {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The search of the catalog is held to one type, since page one does not need it.
ReportFacts factsFor(Scenario scenario, Planner& planner = sharedPlanner()) {
    ReplayCache replays;
    if (scenario.search.instance == anyChoice)
        scenario.search.instance = scenario.gpu.instance;
    scenario.report.replay = false;
    return reportFactsOf(planner, scenario, replays);
}

ReportContent contentOf(const ReportFacts& facts) {
    return reportContent(facts, builtinCatalog(), builtinCalibration());
}

std::string pageOneOf(const Scenario& scenario) {
    return wordsIn(contentOf(factsFor(scenario)).firstPage);
}

/// A day that peaks at 3,000 a second with no preprocessing, and an autoscaler that has time to follow it.
Scenario autoscaledDay() {
    Scenario scenario = referenceScenario();
    scenario.traffic.peak = {3000};
    scenario.traffic.average = {300};
    scenario.preprocessing = {.placement = Placement::SameMachine};
    scenario.replay.autoscaler.enabled = true;
    scenario.replay.startUp = {30};
    return scenario;
}

TEST(PageOne, AsksForOneSumInPlainWords) {
    // Two g4dn.xlarge at $0.526 and two c6i.xlarge at $0.17, for 730 hours a month.
    const ReportContent content = contentOf(factsFor(referenceScenario()));
    const std::string words = wordsIn(content.firstPage);
    for (const char* wanted : {"Rent 2 × g4dn.xlarge + 2 × c6i.xlarge for $1,016 a month.", "A year: $12,194",
                               "Up front: nothing", "Per million photos: $3.33", "handles up to",
                               "Twice the traffic, 1,000 photos a second,", "Only c6i", "load balancers"})
        EXPECT_THAT(words, HasSubstr(wanted));
    for (const char* unwanted : {"nvidia-smi", "$0.0000", "p99", "A cheaper option"})
        EXPECT_THAT(words, Not(HasSubstr(unwanted)));
    EXPECT_EQ(content.signatures.size(), 3U);
}

TEST(PageOne, HasAFormForEachJob) {
    const struct {
        const char* name;
        void (*change)(Scenario&);
        std::vector<const char*> wanted;
    } cases[] = {
        {"four g5.xlarge at $1.006 today",
         [](Scenario& s) { s.today = {.instance = "g5.xlarge", .count = 4}; },
         {"$1,921 less than today", "A month: $1,016: $2,938", "$23,056 a year"}},
        {"euros", [](Scenario& s) { s.currency = {"EUR", 0.5}; }, {"for €508 a month", "taken as 0.5 EUR"}},
        {"a budget",
         [](Scenario& s) { s.goal = {GoalKind::Carry, 1100}; },
         {"a budget of $1,100 a month", "for $1,016 a month"}},
        {"a deadline", // 50 million at 1,192 a second take 11.65 machine-hours at $0.526.
         [](Scenario& s) {
             s.goal = {.kind = GoalKind::Deadline, .items = 50e6};
             s.preprocessing = {.placement = Placement::SameMachine};
             s.replay.startUp = {};
         },
         {"Rent 2 × g4dn.xlarge for $184 a month", "One run costs $6.13", "Twice the job, 100 million photos"}},
        {"a commitment",
         [](Scenario& s) { s.market.pricing = Pricing::OneYear; },
         {"on a 1-year commitment for $", "Up front: $", "do not come on top"}},
        {"no fleet",
         [](Scenario& s) { s.target.latency = milliseconds(0.5); },
         {"nothing to approve", "relax the target"}},
    };
    for (const auto& row : cases) {
        const std::string words = pageOneOf(referenceWith(row.change));
        for (const char* wanted : row.wanted)
            EXPECT_THAT(words, HasSubstr(wanted)) << row.name;
    }
}

TEST(PageOne, GivesThePurchaseOfOwnedServersAndItsPayback) {
    // Two servers at $16,000 that run for $100 a month each, against $2,938 of rent: 32,000 / 2,738 is 11.7 months.
    OwnMachine server = machineLike(*builtinCatalog().instance("g5.4xlarge"));
    server.name = "rack";
    server.family.clear();
    server.provider = ownProvider;
    server.date = "2026-01-01";
    server.ownership = {
        {"purchase_usd", 16'000}, {"years", 4}, {"watts", 500}, {"usd_per_kwh", 0.2}, {"upkeep_usd_per_month", 27}};
    CatalogChanges changes;
    changes.machines.push_back(server);
    const Catalog catalog = applyChanges(builtinCatalog(), changes);
    Planner planner(catalog, builtinCalibration());
    Scenario scenario = referenceScenario();
    scenario.market = {std::string(ownProvider), catalog.provider(ownProvider)->regions.front()};
    scenario.cpu = {};
    scenario.gpu.instance = "rack";
    scenario.preprocessing = {milliseconds(6), Placement::SameMachine};
    scenario.today = {.instance = "g5.xlarge", .count = 4};
    EXPECT_THAT(wordsIn(reportContent(factsFor(scenario, planner), catalog, builtinCalibration()).firstPage),
                AllOf(HasSubstr("Buy 2 × rack for $32,000"), HasSubstr("$200 a month"), HasSubstr("in 12 months"),
                      HasSubstr("over 4 years")));
}

TEST(PageOne, ComparesABaselinesRecommendationWithItsOwn) {
    ReportFacts facts = factsFor(referenceScenario());
    facts.baseline = std::make_shared<const Overview>(
        overviewOf(sharedPlanner(), referenceWith([](Scenario& s) { s.gpu.count = 4; })));
    // Two more g4dn.xlarge cost 2 × 0.526 × 730.
    EXPECT_THAT(wordsIn(contentOf(facts).firstPage), HasSubstr("Against the baseline, the plan saves $768 a month"));
}

TEST(PageOne, AsksForWhatTheAutoscalerSpends) {
    const ReportFacts facts = factsFor(autoscaledDay());
    const Comparison& comparison = facts.overview.comparison;
    ASSERT_TRUE(comparison.autoscaledPerMonth);
    EXPECT_EQ(facts.replay, facts.bill->replay);
    EXPECT_EQ(facts.replay->timeline.period.length(), hours(24));
    EXPECT_NEAR(comparison.autoscaledPerMonth->value, facts.replay->cost.value * 730 / 24, 1e-6);
    EXPECT_GT(comparison.autoscaledPerMonth->value, 2 * 0.526 * 730); // The autoscaler keeps one and a spare.
    EXPECT_LT(*comparison.autoscaledPerMonth, comparison.gpu->option.cost.perMonth);
    EXPECT_THAT(wordsIn(contentOf(facts).firstPage),
                AllOf(HasSubstr("Rent 2 to "), HasSubstr("for " + formatMoney(*comparison.autoscaledPerMonth, {})),
                      HasSubstr("with the same autoscaling")));
}

TEST(PageOne, LeavesOutAnAutoscalerThatFailsOrWasBarelyPlayed) {
    const ReportFacts surge = factsFor(exampleScenario("surge").value());
    EXPECT_FALSE(surge.overview.comparison.autoscaledPerMonth);
    EXPECT_THAT(wordsIn(contentOf(surge).firstPage),
                AllOf(HasSubstr("Not ready to approve"), HasSubstr("the autoscaled GPU fleet misses the target")));
    EXPECT_TRUE(contentOf(surge).signatures.empty());
    Scenario night = autoscaledDay();
    night.replay.duration = hours(1);
    EXPECT_THAT(pageOneOf(night), HasSubstr("a replay of 1 h cannot stand for a month"));
}

TEST(ReportAppendices, AreThoseChosenAndThoseThatMeanSomething) {
    Scenario scenario = referenceScenario();
    scenario.report = {"Ada", "One.\n\nTwo.", false, false, false, false, false, false, true};
    const ReportContent content = contentOf(factsFor(scenario));
    ASSERT_EQ(content.sections.size(), 1U);
    EXPECT_EQ(content.sections[0].title, "Appendix A. Assumptions");
    EXPECT_THAT(wordsIn(content.sections), AllOf(Not(HasSubstr("Ada")), Not(HasSubstr(".parquet"))));
    EXPECT_THAT(content.subtitle, HasSubstr("Prepared by Ada"));
    EXPECT_EQ(wordsIn(content.notes), "One.\nTwo.\n");

    const ReportContent job = contentOf(factsFor(referenceWith([](Scenario& s) { s.goal.kind = GoalKind::Deadline; })));
    EXPECT_THAT(wordsIn(job.sections), AllOf(Not(HasSubstr("p99")), Not(HasSubstr("Traffic over time"))));
}

TEST(Citations, NameThePublisherTheTitleAndTheDateOrRevision) {
    const std::pair<const char*, const char*> cases[] = {
        {"Azure/karpenter-provider-azure pkg/pricing.go @352646f 2026-08-01",
         "Microsoft Azure, “karpenter provider azure”, GitHub, 1 August 2026"},
        {"ada/price_list a.md and b.md @8427bbf (GPU)", "ada, “price list”, GitHub, revision 8427bbf (GPU)"},
        {"TensorRT 10.8: NVIDIA/TensorRT@37c01d419f:demo/BERT/README.md",
         "TensorRT 10.8. In NVIDIA, “TensorRT”, GitHub, revision 37c01d4"},
        {"Your own discount; ada/list p.csv @1234567 2026-12-20",
         "Your own discount; ada, “list”, GitHub, 20 December 2026"},
        {"A quote by e-mail from sales@example.com", "A quote by e-mail from sales@example.com"},
    };
    for (const auto& [locator, citation] : cases)
        EXPECT_EQ(citationOf(locator), citation);
}

} // namespace
} // namespace inferplan

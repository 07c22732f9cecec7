#include "core/planning/edits.h"
#include "io/builtin/builtin.h"
#include "io/traffic/growth.h"
#include "present/traffic/replaycharts.h"
#include "present/traffic/replaytext.h"
#include "present/traffic/trafficnames.h"
#include "present/wholereport.h"

#include <gmock/gmock.h>

#include <cmath>

namespace inferplan {
namespace {

using ::testing::HasSubstr;

Section replayPageOf(const Scenario& scenario) {
    Planner planner(builtinCatalog(), builtinCalibration());
    return replayReportPage(scenario, planner.compare(scenario)).section;
}

std::string wordsOn(const Section& page) {
    std::string words;
    for (const Block& block : page.blocks) {
        if (const auto* paragraph = std::get_if<Paragraph>(&block))
            words += paragraph->text + "\n";
        if (const auto* table = std::get_if<Table>(&block)) {
            for (const auto& row : table->rows)
                words += row.front() + ": " + row.back() + "\n";
        }
    }
    return words;
}

std::vector<Chart> chartsOn(const Section& page) {
    std::vector<Chart> charts;
    for (const Block& block : page.blocks) {
        if (const auto* chart = std::get_if<Chart>(&block))
            charts.push_back(*chart);
    }
    return charts;
}

TEST(ReplayPage, OfTheReferenceServiceGivesItsCostAndTheMix) {
    EXPECT_THAT(wordsOn(replayPageOf(referenceScenario())),
                AllOf(HasSubstr("served in time, for $33.41"), HasSubstr("fixed at the peak: $1,016"),
                      HasSubstr("not a measurement"), HasSubstr("If the spot machines are reclaimed")));
}

TEST(ReplayPage, PutsAMissOnPageOneAndBesideThePrices) {
    const Scenario surge = exampleScenario("surge").value();
    Planner planner(builtinCatalog(), builtinCalibration());
    const ReportContent report = wholeReport(planner, builtinCalibration(), overviewOf(planner, surge), {});
    const auto wordsUnder = [&report](std::string_view title) {
        const auto section = std::ranges::find(report.sections, title, &Section::title);
        return section == report.sections.end() ? "" : wordsOn(*section);
    };
    EXPECT_THAT(wordsUnder("Main risks and savings"), HasSubstr("the autoscaled fleet misses the target"));
    EXPECT_THAT(wordsUnder("Traffic over time"), HasSubstr("These prices buy a fleet that misses the target"));
    EXPECT_FALSE(replayReportPage(referenceScenario(), planner.compare(referenceScenario())).risk);
}

TEST(ReplayPage, OfTheSurgeDrawsFourChartsOnOneTimeAxis) {
    const Section page = replayPageOf(exampleScenario("surge").value());
    EXPECT_THAT(wordsOn(page), AllOf(HasSubstr("misses its target of p99 within 100 ms"), HasSubstr("132 s of work")));
    const std::vector<Chart> charts = chartsOn(page);
    ASSERT_EQ(charts.size(), 4U);
    for (const Chart& chart : charts) {
        EXPECT_EQ(chart.x.to, 45) << chart.title;
        EXPECT_EQ(chart.guides.front().at, 5) << chart.title;
        EXPECT_TRUE(std::ranges::all_of(chart.series.front().points,
                                        [](const ChartPoint& point) { return std::isfinite(point.y.value()); }));
    }
    EXPECT_TRUE(charts.back().y.logarithmic);
}

TEST(ReplayPage, SaysWhenItPlaysOnlyAPartOrNothing) {
    Scenario scenario = referenceScenario();
    setPeakRate(scenario, {20'000});
    scenario.replay.incidents = {{IncidentKind::MachineLost, hours(3)}, {IncidentKind::MachineLost, hours(20)}};
    EXPECT_THAT(wordsOn(replayPageOf(scenario)), AllOf(HasSubstr("too many requests"), HasSubstr("left out: 1 event")));
    setPeakRate(scenario, limits::maxRate);
    EXPECT_THAT(wordsOn(replayPageOf(scenario)), HasSubstr("up to 5000 machines"));
}

TEST(ReplayPage, OfATotalLossOfSpotMachinesSaysThatTheServiceStops) {
    Scenario scenario = referenceScenario();
    scenario.market.pricing = Pricing::Spot;
    scenario.replay = {.duration = Seconds{60}, .incidents = {{IncidentKind::SpotReclaimed, Seconds{}}}};
    const Section page = replayPageOf(scenario);
    EXPECT_THAT(wordsOn(page),
                AllOf(HasSubstr("Served: 0"), HasSubstr("2 servers and 2 preprocessing servers reclaimed"),
                      HasSubstr("the service stops")));
    EXPECT_FALSE(chartsOn(page).back().emptyMessage.empty());
}

TEST(ReplayedTraffic, IsDescribedAndDrawnBeforeItIsPlayed) {
    Scenario scenario = referenceScenario();
    applyRecording(scenario, recordingOfRates("rates.csv", {{{0}, {10}}, {{120}, {30}}}, Seconds{60}), 2);
    EXPECT_THAT(replayedTrafficText(scenario), AllOf(HasSubstr("20/s on average and 30/s at the peak"),
                                                     HasSubstr("1 missing step"), HasSubstr("scaled by 2×")));
    const ReplayCharts charts = pendingReplayCharts(scenario, "Waiting");
    EXPECT_EQ(charts.traffic.series.front().points.back().y, 60);
    EXPECT_EQ(charts.latency.emptyMessage, "Waiting");
}

} // namespace
} // namespace inferplan

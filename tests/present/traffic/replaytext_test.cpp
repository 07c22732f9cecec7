#include "core/planning/edits.h"
#include "core/text/inputerror.h"
#include "io/builtin/builtin.h"
#include "io/scenario/scenariofile.h"
#include "io/traffic/growth.h"
#include "present/report/words.h"
#include "present/traffic/replaycharts.h"
#include "present/traffic/replaytext.h"
#include "present/traffic/trafficnames.h"

#include <gmock/gmock.h>

#include <cmath>

namespace inferplan {
namespace {

using ::testing::HasSubstr;

Section replayPageOf(const Scenario& scenario, double maxRequests = limits::maxReplayRequests) {
    const Comparison comparison = sharedPlanner().compare(scenario);
    const Option& option = replayableOption(scenario, comparison);
    return replaySection(scenario, option, replay(scenario, replayFleetOf(scenario, option), {}, maxRequests));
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
    EXPECT_THAT(wordsIn(replayPageOf(referenceScenario())),
                AllOf(HasSubstr("served in time, for $33.41"), HasSubstr("fixed at the peak: $1,016"),
                      HasSubstr("not a measurement"), HasSubstr("If the spot machines are reclaimed")));
}

TEST(ReplayPage, TellsTheDailyPatternByTheClock) {
    Scenario scenario = referenceScenario();
    setPeakRate(scenario, {5});
    scenario.replay.duration = hours(48);
    scenario.replay.incidents = {{IncidentKind::MachineLost}, {IncidentKind::MachineLost, hours(27.5)}};
    const Section page = replayPageOf(scenario);
    EXPECT_THAT(wordsIn(page), AllOf(HasSubstr("At 14:00: 1 server"), HasSubstr("At 03:30 on day 2: 1 server")));
    EXPECT_EQ(chartsOn(page).front().x.notation, Notation::Clock);
}

TEST(ReplayPage, OfTheSurgeDrawsFourChartsOnOneTimeAxis) {
    const Section page = replayPageOf(exampleScenario("surge").value());
    EXPECT_THAT(wordsIn(page),
                AllOf(HasSubstr("misses its target of p99 within 100 ms"), HasSubstr("132 s of work"),
                      HasSubstr("% are late"), HasSubstr("These prices buy a fleet that misses the target")));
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
    EXPECT_THAT(wordsIn(replayPageOf(scenario, 25e6)),
                AllOf(HasSubstr("too many requests"), HasSubstr("left out: 1 event")));
    setPeakRate(scenario, limits::maxRate);
    EXPECT_THAT([&] { replayPageOf(scenario); }, testing::ThrowsMessage<InputError>(HasSubstr("up to 5000 machines")));
}

TEST(ReplayPage, OfATotalLossOfSpotMachinesSaysThatTheServiceStops) {
    Scenario scenario = referenceScenario();
    scenario.market.pricing = Pricing::Spot;
    scenario.replay = {.duration = Seconds{60}, .incidents = {{IncidentKind::SpotReclaimed, Seconds{}}}};
    const Section page = replayPageOf(scenario);
    EXPECT_THAT(wordsIn(page),
                AllOf(HasSubstr("Served: 0"), HasSubstr("2 servers and 2 preprocessing servers reclaimed"),
                      HasSubstr("the service stops")));
    EXPECT_FALSE(chartsOn(page).back().emptyMessage.empty());
}

TEST(ReplayedTraffic, WithDatesKeepsItsTimeOfDayInASavedScenario) {
    constexpr Seconds start{1'767'259'800}; // 2026-01-01 09:30 UTC.
    Scenario scenario = referenceScenario();
    applyRecording(scenario, recordingOfRates("rates.csv", {{start, {10}}, {start + hours(1), {30}}}, hours(1)));
    scenario = parseScenario(scenarioToJson(scenario), "s.json", builtinCatalog());
    const Axis time = pendingReplayCharts(scenario, {}).traffic.x;
    EXPECT_EQ(time.from, 9.5);
    EXPECT_EQ(time.to, 11.5);
    scenario.replay.duration = hours(24); // Two hours in a loop have no time of day.
    EXPECT_EQ(pendingReplayCharts(scenario, {}).traffic.x.from, 0);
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

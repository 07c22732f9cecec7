#include "core/text/inputerror.h"
#include "core/traffic/playback.h"
#include "io/traffic/growth.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

namespace inferplan {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

std::vector<double> poissonTimes(PerSecond rate, std::size_t count) {
    std::vector<double> times(count);
    ArrivalStream({}, rate, 7).fill(times);
    return times;
}

std::vector<double> played(const Scenario& scenario) {
    const Schedule schedule(scenario);
    Playback playback(scenario, schedule, {{}, schedule.duration()});
    std::vector<double> all;
    for (auto times = playback.next(schedule.duration(), 1000); !times.empty();
         times = playback.next(schedule.duration(), 1000))
        all.insert(all.end(), times.begin(), times.end());
    return all;
}

Recording threeMinutesWithAGap() {
    return recordingOfRates("rates", {{{1180}, {30}}, {{1000}, {10}}, {{1059}, {20}}}, Seconds{60});
}

TEST(Recording, OfRatesKeepsItsGapsAndAveragesItsValues) {
    const Recording recording = threeMinutesWithAGap();
    EXPECT_THAT(recording.rates, ElementsAre(PerSecond{10}, PerSecond{20}, std::nullopt, PerSecond{30}));
    EXPECT_EQ(recording.mean.value, 20);
    EXPECT_EQ(recording.peak.value, 30);
    EXPECT_EQ(requestsIn(recording), 3600);
    EXPECT_EQ(sizingRate(recording).value, 30);
}

TEST(Recording, OfManyRatesIsBoundedAndKeepsItsPeak) {
    std::vector<RateSample> samples(250'000);
    for (std::size_t second = 0; second < samples.size(); ++second)
        samples[second] = {{static_cast<double>(second)}, {second == 777 ? 900.0 : 3.0}};
    const Recording recording = recordingOfRates("long", samples, Seconds{1});
    EXPECT_LE(recording.rates.size(), limits::maxRecordedSteps);
    EXPECT_EQ(recording.peak.value, 900);
    EXPECT_NEAR(requestsIn(recording), 750'897, 10);
}

TEST(Recording, OfALogCountsBinsFromItsFirstRequest) {
    const Recording recording = recordingOfRequests("log", {100.5, 101.4, 100.75, 101.5, 220.5});
    EXPECT_DOUBLE_EQ(recording.mean.value, 5.0 / 120);
    EXPECT_EQ(recording.peak.value, 3);
    EXPECT_DOUBLE_EQ(recording.log->busiestMinute.value, 4.0 / 60);
    EXPECT_TRUE(recording.log->isComplete());
}

TEST(Recording, HasABurstinessOfZeroWhenEvenAndOneWhenRandom) {
    EXPECT_NEAR(recordingOfRequests("even", {0, 0.5, 1, 1.5, 2}).log->burstiness, 0, 1e-12);
    EXPECT_NEAR(recordingOfRequests("random", poissonTimes({50}, 40'000)).log->burstiness, 1, 0.03);
}

TEST(Recording, OfALongLogKeepsTheGapsOfItsBusiestPart) {
    std::vector<double> times = poissonTimes({20}, 30'000);
    const double quietEnd = times.back();
    for (const double time : poissonTimes({400}, 60'000))
        times.push_back(quietEnd + time);
    const Recording recording = recordingOfRequests("rush", times);
    EXPECT_EQ(recording.log->gaps.seconds->size(), limits::maxRecordedGaps);
    EXPECT_NEAR(sizingRate(recording).value, 400, 8);
}

TEST(ApplyRecording, SizesForTheGrownPeakAndFollowsLaterEdits) {
    Scenario scenario;
    applyRecording(scenario, threeMinutesWithAGap(), 10);
    EXPECT_DOUBLE_EQ(scenario.traffic.peak.value, 300);
    EXPECT_DOUBLE_EQ(scenario.traffic.average.value, 200);
    scenario.traffic.peak = {600};
    EXPECT_DOUBLE_EQ(growthOf(scenario), 20);
    setGrowth(scenario, 2);
    EXPECT_DOUBLE_EQ(scenario.traffic.average.value, 40);
}

TEST(ApplyRecording, LeavesTheScenarioAloneWhenItRefuses) {
    Scenario scenario;
    EXPECT_THROW(applyRecording(scenario, recordingOfRates("idle", {{{0}, {0}}}, Seconds{60})), InputError);
    EXPECT_THROW(applyRecording(scenario, threeMinutesWithAGap(), 1e7), InputError);
    EXPECT_TRUE(scenario == Scenario{});
}

TEST(DailyPattern, HasTheAverageAndThePeak) {
    for (const double average : {5.0, 116.0, 350.0, 499.0, 500.0}) {
        const std::vector<PerSecond> day = dailyPattern({average}, {500});
        EXPECT_NEAR(std::accumulate(day.begin(), day.end(), PerSecond{}).value / 1440, average, average * 1e-4);
        EXPECT_NEAR(std::ranges::max(day).value, 500, 1e-9) << average;
    }
}

TEST(Schedule, BridgesGapsLoopsAndMultipliesSurges) {
    Scenario scenario;
    applyRecording(scenario, threeMinutesWithAGap());
    scenario.replay.duration = Seconds{300};
    scenario.replay.incidents = {{.kind = IncidentKind::Surge, .factor = 3, .duration = {30}}};
    const Schedule schedule(scenario);
    EXPECT_EQ(schedule.stretchAt({130}).rate.value, 25);
    EXPECT_EQ(schedule.stretchAt({180}).rate.value, 90);
    EXPECT_EQ(schedule.stretchAt({210}).rate.value, 30);
    EXPECT_DOUBLE_EQ(schedule.requests(), (10 + 20 + 25 + 60 + 10) * 60);
    for (const auto& [seconds, rate] : {std::pair{30.0, 90.0}, {45, 70}, {60, 60}, {120, 42.5}, {1000, 25}})
        EXPECT_NEAR(schedule.busiestRate({{}, schedule.duration()}, {seconds}).value, rate, 1e-9) << seconds;
}

TEST(Playback, PlaysAShortLogAsItWasLogged) {
    std::vector<double> times = poissonTimes({5}, 7500);
    Scenario scenario;
    applyRecording(scenario, recordingOfRequests("short", times));
    std::ranges::transform(times, times.begin(), [first = times.front()](double time) { return time - first; });
    EXPECT_THAT(played(scenario), Pointwise(DoubleNear(1e-4), times));
}

TEST(Playback, KeepsEverySecondsCountOfALongLog) {
    Scenario scenario;
    applyRecording(scenario, recordingOfRequests("long", poissonTimes({300}, 80'000)), 2);
    const Recording& recording = *scenario.replay.recording.data;
    const std::vector<double> times = played(scenario);
    EXPECT_TRUE(std::ranges::is_sorted(times));
    std::vector<std::optional<PerSecond>> halves(recording.rates.size(), PerSecond{});
    for (const double time : times)
        halves.at(static_cast<std::size_t>(time))->value += 0.5;
    EXPECT_EQ(halves, recording.rates);
}

TEST(Playback, KeepsABurstsPeriodWhateverTheRate) {
    Scenario scenario;
    scenario.traffic.pattern.shape = Shape::Bursts;
    applyRecording(scenario, threeMinutesWithAGap());
    const std::vector<double> times = played(scenario);
    EXPECT_EQ(times.size(), 5100U);
    EXPECT_TRUE(std::ranges::all_of(times, [](double time) { return time - std::floor(time) < 0.2; }));
}

} // namespace
} // namespace inferplan

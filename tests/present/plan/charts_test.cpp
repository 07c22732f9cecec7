#include "core/planning/findings.h"
#include "present/plan/deadlinecharts.h"
#include "present/plan/options.h"
#include "present/plan/overviewcharts.h"
#include "present/plan/queuecharts.h"
#include "present/plan/scenarios.h"
#include "present/report/reportcontent.h"

#include <gmock/gmock.h>

#include <cmath>

namespace inferplan {
namespace {

using testing::HasSubstr;

const Overview& referenceOverview() {
    static const Overview overview = overviewOf(sharedPlanner(), referenceScenario());
    return overview;
}

Series seriesOf(const Chart& chart, Role role, Mark mark) {
    const auto found =
        std::ranges::find_if(chart.series, [=](const Series& s) { return s.role == role && s.mark == mark; });
    return found == chart.series.end() ? Series{} : *found;
}

Option optionAt(double usdPerHour, double latencyMs, Shortfall shortfall = Shortfall::None) {
    Option option = referenceOverview().comparison.gpu->option;
    option.cost.perHour = {usdPerHour};
    option.cost.perMonth = option.cost.perHour * billingMonth;
    option.latency->atTarget = milliseconds(latencyMs);
    option.shortfall = shortfall;
    return option;
}

void expectDrawable(const Chart& chart) {
    SCOPED_TRACE(chart.title);
    EXPECT_TRUE(!chart.series.empty() || !chart.emptyMessage.empty());
    for (const Series& series : chart.series) {
        for (const ChartPoint& point : series.points)
            ASSERT_TRUE(std::isfinite(point.x) && std::isfinite(point.y.value_or(0)));
    }
    for (const Marker& marker : chart.markers)
        EXPECT_TRUE(std::isfinite(marker.x) && std::isfinite(marker.y));
}

TEST(OverviewCharts, ThroughputFollowsTheReferenceLineAndFadesPastIt) {
    const Chart chart = throughputChart(referenceOverview());
    const auto known = seriesOf(chart, Role::Gpu, Mark::Line).points;
    ASSERT_EQ(known.size(), 32U);
    EXPECT_NEAR(*known[0].y, 337, 0.5);
    EXPECT_NEAR(*known[1].y, 535, 0.5);
    EXPECT_NEAR(*known[31].y, 1192, 0.5);
    EXPECT_EQ(seriesOf(chart, Role::Gpu, Mark::FaintLine).points.at(0).x, 32);
    EXPECT_EQ(chart.guides.at(0).at, 500);
    EXPECT_EQ(chart.markers.back().x, 32);
}

TEST(OverviewCharts, MarkTheCurrentPointTheTargetAndTheBottleneck) {
    EXPECT_EQ(latencyChart(referenceOverview()).guides.at(0).at, 100);
    const Chart cost = costChart(referenceOverview());
    EXPECT_NEAR(cost.markers.back().y, 3.33, 0.005);
    EXPECT_THAT(cost.guides.at(0).label, HasSubstr("break-even"));
    EXPECT_THAT(seriesOf(cost, Role::CpuAlternative, Mark::Line).name, HasSubstr("accuracy"));
    // One c6i.xlarge is left to do 3 vCPUs of work.
    const ChartPoint preprocessing = seriesOf(stageChart(referenceOverview()), Role::Gpu, Mark::Bars).points.at(0);
    EXPECT_NEAR(preprocessing.x, 0.75, 1e-9);
    EXPECT_EQ(preprocessing.note, "75% bottleneck");
}

TEST(OverviewCharts, EachLatencyMarkerLiesOnItsLine) {
    const Chart chart = latencyChart(referenceOverview());
    ASSERT_EQ(chart.markers.size(), 2U);
    for (const auto& marker : chart.markers) {
        const std::vector<ChartPoint> points = seriesOf(chart, marker.role, Mark::Line).points;
        EXPECT_TRUE(std::ranges::is_sorted(points, {}, &ChartPoint::x));
        EXPECT_TRUE(
            std::ranges::any_of(points, [&](const ChartPoint& p) { return p.x == marker.x && p.y == marker.y; }));
    }
}

TEST(OverviewCharts, StagesThatNeitherSideHasGetNoRow) {
    EXPECT_THAT(stageChart(referenceOverview()).y.categories,
                testing::ElementsAre("Preprocessing", "Network", "PCIe", "Model"));
    const Chart cameras = stageChart(overviewOf(sharedPlanner(), exampleScenario("cameras").value()));
    EXPECT_THAT(cameras.y.categories, testing::ElementsAre("Model"));
    EXPECT_EQ(cameras.series.at(0).points.at(0).y, 0);
}

TEST(OverviewCharts, NameEachFleetAndSetAnOverloadedStageApart) {
    EXPECT_EQ(seriesOf(throughputChart(referenceOverview()), Role::Gpu, Mark::Line).name, "GPU: 1 of 2 × g4dn.xlarge");
    // Batches of 1 carry 337 of the 500 a second.
    const Chart chart = stageChart(overviewOf(sharedPlanner(), referenceWith(overloadTheGpu)));
    EXPECT_EQ(seriesOf(chart, Role::Limit, Mark::Bars).points.at(0).note, "GPU: 148% bottleneck");
    for (const ChartPoint& bar : seriesOf(chart, Role::Gpu, Mark::Bars).points)
        EXPECT_LT(bar.x, 1);
}

TEST(DeadlineCharts, MoreMachinesFinishSoonerAndPayForMoreStartUps) {
    const Overview overview = overviewOf(sharedPlanner(), referenceWith([](Scenario& s) {
                                             s.goal = {.kind = GoalKind::Deadline, .items = 50e6};
                                             s.preprocessing = {.placement = Placement::SameMachine};
                                         }));
    constexpr double machineHours = 50e6 / 1192 / 3600;
    constexpr double startUpHours = 300.0 / 3600;
    const std::vector<ChartPoint> times = seriesOf(finishTimeChart(overview), Role::Gpu, Mark::Line).points;
    ASSERT_GT(times.size(), 4U);
    for (const ChartPoint& point : times)
        EXPECT_NEAR(*point.y, startUpHours + machineHours / point.x, 0.01);
    for (const ChartPoint& point : seriesOf(runCostChart(overview), Role::Gpu, Mark::Line).points)
        EXPECT_NEAR(*point.y, 0.526 * (machineHours + startUpHours * point.x), 0.01);
}

TEST(QueueCharts, DistributionsSumToOne) {
    const Option& gpu = referenceOverview().comparison.gpu->option;
    for (const Chart& chart : {latencyDistributionChart(referenceScenario(), gpu), batchSizeChart(gpu)}) {
        double sum = 0;
        for (const ChartPoint& point : chart.series.at(0).points)
            sum += *point.y;
        EXPECT_NEAR(sum, 1, 0.002) << chart.title;
    }
}

TEST(PlanCharts, AreFiniteOrSayWhyTheyAreEmpty) {
    void (*const changes[])(Scenario&) = {
        overloadTheGpu,
        [](Scenario& s) { s.model.parameters = 1e13; },
        [](Scenario& s) { s.target.latency = milliseconds(0.01); },
        [](Scenario& s) { setPeakRate(s, limits::minRate); },
        [](Scenario& s) { s.cpu.instance = s.gpu.instance = "none on sale"; },
    };
    for (const auto change : changes) {
        const Scenario scenario = referenceWith(change);
        const Overview overview = overviewOf(sharedPlanner(), scenario);
        for (const auto chartOf : {throughputChart, latencyChart, costChart, stageChart})
            expectDrawable(chartOf(overview));
        EXPECT_THAT(reportContent({overview}, builtinCatalog(), builtinCalibration()).sections.back().title,
                    HasSubstr("Assumptions"));
        if (!overview.comparison.gpu)
            continue;
        const Option& gpu = overview.comparison.gpu->option;
        expectDrawable(queueMapChart(scenario, gpu, queueMap(sharedPlanner(), scenario, gpu)));
        expectDrawable(latencyDistributionChart(scenario, gpu));
        expectDrawable(batchSizeChart(gpu));
        expectDrawable(backlogChart(scenario, gpu, backlogOverTime(scenario, gpu)));
        expectDrawable(busyChart(scenario, gpu, overview.gpuLatency));
    }
}

TEST(Options, TheParetoFrontHoldsOnlyWhatNothingBeats) {
    const std::vector options = {optionAt(2, 50),
                                 optionAt(3, 60),
                                 optionAt(4, 10),
                                 optionAt(2, 40),
                                 optionAt(1, 300, Shortfall::Latency),
                                 optionAt(0.5, 5, Shortfall::Memory)};
    EXPECT_THAT(paretoFront(options), testing::ElementsAre(4, 3, 2));

    const OptionsScatter scatter = optionsScatter(referenceScenario(), options);
    ASSERT_EQ(scatter.optionAt.size(), scatter.chart.series.size());
    for (std::size_t series = 0; series < scatter.optionAt.size(); ++series) {
        const auto& points = scatter.chart.series[series].points;
        for (std::size_t point = 0; point < points.size(); ++point)
            EXPECT_EQ(points[point].y, options[scatter.optionAt[series].at(point)].cost.perMonth.value);
    }
}

TEST(Options, AFleetThatCannotHoldTheModelHasNoPrice) {
    const std::vector options = {optionAt(0.5, 5, Shortfall::Memory)};
    const std::vector<std::string> row = optionsTable(referenceScenario(), options).table.rows.at(0);
    EXPECT_EQ(row.at(2), options[0].servers().instance().name);
    EXPECT_THAT(row, testing::Each(testing::Not(HasSubstr("$"))));
}

TEST(Options, SortByValueAndExportUnrounded) {
    const std::vector options = {referenceOverview().comparison.gpu->option};
    const OptionsTable shown = optionsTable(referenceScenario(), options);
    EXPECT_EQ(shown.table.rows.at(0).at(3), "$1,016");
    EXPECT_NEAR(shown.sortKeys.at(0).at(3).value(), 1016.16, 1e-6);
    EXPECT_THAT(optionsCsv(options), HasSubstr("true,1.392,1016.16,3.333333333,"));
}

} // namespace
} // namespace inferplan

#include "present/plan/deadlinecharts.h"

#include "core/planning/deadline.h"
#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"
#include "present/plan/axes.h"
#include "present/traffic/trafficnames.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

namespace inferplan {
namespace {

std::vector<const Option*> fleetsWithRuns(const Overview& overview) {
    std::vector<const Option*> options;
    for (const Side side : {Side::Cpu, Side::Gpu}) {
        const auto& plan = overview.comparison.side(side);
        if (plan && plan->option.run && plan->option.shortfall != Shortfall::Memory)
            options.push_back(&plan->option);
    }
    return options;
}

/// From a quarter of the planned number to eight times as many.
std::set<int> countsAround(int planned) {
    constexpr int stepsPerDoubling = 4;
    std::set<int> counts;
    for (int step = -2 * stepsPerDoubling; step <= 3 * stepsPerDoubling; ++step)
        counts.insert(std::max(1, static_cast<int>(std::lround(planned * std::exp2(1.0 * step / stepsPerDoubling)))));
    return counts;
}

/// Any preprocessing servers keep their ratio to the model's, rounded up.
DeadlineRun runOnMachines(const Scenario& scenario, const Option& option, int count) {
    std::vector<Pool> pools = option.pools;
    for (Pool& pool : pools)
        pool.count = static_cast<int>(std::ceil(1.0 * pool.count * count / option.servers().count));
    return runOfDeadline(scenario, option.path, pools);
}

Chart explainedWithoutRuns(Chart chart) {
    if (chart.series.empty())
        chart.emptyMessage = phrase("No CPU or GPU fleet can run this model.");
    return chart;
}

Chart againstMachines(Chart chart, const Overview& overview, const std::function<double(const DeadlineRun&)>& valueOf,
                      const std::function<std::string(const DeadlineRun&)>& textOf) {
    chart.x = {.title = phrase("Machines that run the model"), .notation = Notation::Whole, .logarithmic = true};
    for (const Option* option : fleetsWithRuns(overview)) {
        Series series{phrase("{}: {}", displayName(option->side), option->servers().instance().name),
                      roleOf(option->side)};
        for (const int count : countsAround(option->servers().count))
            series.points.push_back({1.0 * count, valueOf(runOnMachines(overview.scenario, *option, count))});
        chart.markers.push_back(
            {1.0 * option->servers().count, valueOf(*option->run), series.role, textOf(*option->run)});
        chart.series.push_back(std::move(series));
    }
    return explainedWithoutRuns(std::move(chart));
}

Guide deadlineGuide(Seconds deadline, const TimeUnit& unit, Guide::Across across) {
    return {across, deadline / unit.size, {}, phrase("deadline {}", formatTime(deadline)), Role::Limit};
}

} // namespace

Chart finishTimeChart(const Overview& overview) {
    const Seconds deadline = overview.scenario.goal.deadline;
    const TimeUnit unit = TimeUnit::forLength(deadline);
    return againstMachines(
        {.title = phrase("Finish time against machines"),
         .y = {.title = phrase("Time of a run ({})", unit.name), .unit = unit.name, .logarithmic = true},
         .guides = {deadlineGuide(deadline, unit, Guide::Across::Y)}},
        overview, [&unit](const DeadlineRun& run) { return run.duration / unit.size; },
        [](const DeadlineRun& run) { return formatTime(run.duration); });
}

Chart runCostChart(const Overview& overview) {
    const Currency& currency = overview.scenario.currency;
    Axis cost = moneyAxis(phrase("Cost of a run"), currency);
    cost.logarithmic = false;
    cost.from = 0;
    return againstMachines(
        {.title = phrase("Cost of a run against machines"), .y = cost}, overview,
        [&currency](const DeadlineRun& run) { return currency.fromDollars(run.cost); },
        [&currency](const DeadlineRun& run) { return formatMoney(run.cost, currency); });
}

Chart runProgressChart(const Overview& overview) {
    const Scenario& scenario = overview.scenario;
    const TimeUnit unit = TimeUnit::forLength(scenario.goal.deadline);
    const std::string items = plural(scenario.model.item);
    Chart chart{.title = phrase("Progress of one run"),
                .x = {.title = phrase("Time from the start ({})", unit.name), .unit = unit.name, .from = 0},
                .y = {phrase("{} done", capitalised(items)), items, Notation::Whole, false, 0},
                .guides = {deadlineGuide(scenario.goal.deadline, unit, Guide::Across::X)}};
    Seconds longest = scenario.goal.deadline;
    for (const Option* option : fleetsWithRuns(overview)) {
        const Seconds duration = option->run->duration;
        const Role role = roleOf(option->side);
        chart.series.push_back(
            {phrase("{}: {}", displayName(option->side), fleetName(*option)),
             role,
             Mark::Line,
             {{0, 0}, {scenario.replay.startUp / unit.size, 0}, {duration / unit.size, scenario.goal.items}}});
        chart.markers.push_back({duration / unit.size, scenario.goal.items, role, formatTime(duration)});
        longest = std::max(longest, duration);
    }
    chart.x.to = longest * 1.1 / unit.size;
    return explainedWithoutRuns(std::move(chart));
}

} // namespace inferplan

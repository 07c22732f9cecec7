#include "present/plan/options.h"

#include "core/planning/findings.h"
#include "i18n/phrase.h"
#include "present/csv.h"
#include "present/format.h"
#include "present/labels.h"
#include "present/plan/axes.h"

#include <limits>

namespace inferplan {
namespace {

std::optional<double> latencyMsOf(const Option& option) {
    return option.latency ? std::optional(inMilliseconds(option.latency->atTarget)) : std::nullopt;
}

std::vector<std::string> optionCsvRow(const Option& option) {
    const Instance& instance = option.servers().instance();
    return {instance.name,
            std::string(nameOf(option.side)),
            instance.provider,
            option.servers().offer.listing->region,
            std::string(nameOf(option.precision)),
            csvNumber(option.servers().count),
            option.preprocessingServers() ? option.preprocessingServers()->instance().name : "",
            csvNumber(option.preprocessingServers() ? option.preprocessingServers()->count : 0),
            csvNumber(option.queue.maxBatch),
            csvNumber(inMilliseconds(option.queue.maxDelay)),
            csvNumber(option.queueResult->meanBatch),
            csvNumber(latencyMsOf(option)),
            option.meetsTarget() ? "true" : "false",
            csvNumber(option.cost.perHour.value),
            csvNumber(option.cost.perMonth.value),
            csvNumber(option.cost.perMillion.value),
            std::string(nameOf(option.bottleneck)),
            std::string(nameOf(option.service.basis))};
}

ChartPoint scatterPoint(const Option& option) {
    return {inMilliseconds(option.latency->atTarget), option.cost.perMonth.value,
            fleetName(option) + ", " + displayName(option.precision)};
}

} // namespace

OptionsTable optionsTable(const Scenario& scenario, std::span<const Option> options) {
    OptionsTable result;
    result.table.columns = {{phrase("Fleet")},
                            {phrase("Kind")},
                            {phrase("Precision")},
                            {phrase("Per month"), true},
                            {phrase("Per million"), true},
                            {formatPercentile(scenario.target.percentile), true},
                            {phrase("Batch"), true},
                            {phrase("Bottleneck")},
                            {phrase("Basis")},
                            {phrase("Target")}};
    for (const Option& option : options) {
        // No number of machines that cannot hold the model would do, so such a fleet has no size and no price.
        const bool fits = option.shortfall != Shortfall::Memory;
        const auto price = [fits](Dollars cost) { return fits ? formatMoney(cost) : std::string(noFigure); };
        result.table.rows.push_back(
            {fits ? fleetName(option) : option.servers().instance().name, displayName(option.side),
             displayName(option.precision), price(option.cost.perMonth), price(option.cost.perMillion),
             option.latency ? formatTime(option.latency->atTarget) : std::string(noFigure),
             formatWhole(option.queue.maxBatch), displayName(option.bottleneck), displayName(option.service.basis),
             option.meetsTarget() ? phrase("met") : displayName(option.shortfall)});
        auto& keys = result.sortKeys.emplace_back(result.table.columns.size());
        constexpr double last = std::numeric_limits<double>::max();
        keys[3] = fits ? option.cost.perMonth.value : last;
        keys[4] = fits ? option.cost.perMillion.value : last;
        keys[5] = latencyMsOf(option).value_or(last);
        keys[6] = option.queue.maxBatch;
        keys[8] = static_cast<int>(option.service.basis);
        keys[9] = static_cast<int>(option.shortfall);
    }
    return result;
}

std::string optionsCsv(std::span<const Option> options) {
    Table table;
    for (const char* name : {"instance", "kind", "provider", "region", "precision", "count", "gateway_instance",
                             "gateway_count", "max_batch", "max_delay_ms", "mean_batch", "latency_ms", "meets_target",
                             "usd_per_hour", "usd_per_month", "usd_per_million", "bottleneck", "basis"})
        table.columns.push_back({name});
    for (const Option& option : options)
        table.rows.push_back(optionCsvRow(option));
    return toCsv(table);
}

OptionsScatter optionsScatter(const Scenario& scenario, std::span<const Option> options) {
    OptionsScatter scatter;
    Chart& chart = scatter.chart;
    chart.title = phrase("Cost against latency");
    chart.x = targetLatencyAxis(scenario);
    chart.y = {.title = phrase("$ per month"), .notation = Notation::Dollars, .logarithmic = true};
    chart.guides = {latencyTargetGuide(scenario, Guide::Across::X)};
    chart.series = {{displayName(Side::Cpu), Role::Cpu, Mark::Dots},
                    {displayName(Side::Gpu), Role::Gpu, Mark::Dots},
                    {phrase("Misses the target"), Role::Neutral, Mark::Dots},
                    {phrase("Pareto front"), Role::Demand, Mark::Line}};
    scatter.optionAt.resize(chart.series.size());
    const auto place = [&](std::size_t series, std::size_t index) {
        chart.series[series].points.push_back(scatterPoint(options[index]));
        scatter.optionAt[series].push_back(index);
    };
    for (std::size_t index = 0; index < options.size(); ++index) {
        if (const Option& option = options[index]; option.latency)
            place(option.meetsTarget() ? static_cast<std::size_t>(option.side) : 2, index);
    }
    for (const std::size_t index : paretoFront(options))
        place(3, index);

    std::erase_if(chart.series, [](const Series& series) { return series.points.empty(); });
    std::erase_if(scatter.optionAt, [](const auto& indices) { return indices.empty(); });
    if (chart.series.empty())
        chart.emptyMessage = phrase("No option keeps up with this traffic.");
    return scatter;
}

} // namespace inferplan

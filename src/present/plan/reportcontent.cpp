#include "present/plan/reportcontent.h"

#include "core/planning/findings.h"
#include "core/version.h"
#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"
#include "present/plan/evidence.h"
#include "present/plan/options.h"
#include "present/plan/overviewcharts.h"
#include "present/plan/queuecharts.h"
#include "present/plan/summary.h"

#include <algorithm>

namespace inferplan {
namespace {

/// More would not fit on page one, where a close call needs room for its command.
std::size_t risksOnPageOne(Verdict verdict) {
    return verdict == Verdict::Tie ? 3 : 4;
}

Section recommendationSection(const Overview& overview, const Catalog& catalog) {
    const Scenario& scenario = overview.scenario;
    Section section{phrase("Recommendation"), verdictBlocks(scenario, overview.comparison)};
    section.blocks.emplace_back(Paragraph{questionText(scenario, catalog)});
    return section;
}

Section billSection(const Scenario& scenario, const Comparison& comparison) {
    if (!comparison.recommended)
        return {};
    const Option& option = leadingPlan(comparison)->option;
    const Cost& cost = option.cost;
    return {phrase("Bill of machines"),
            {billOfMachines(option, scenario.currency),
             Paragraph{phrase("That is {} a year, and {} per {} ({} per million), idle time and spares included.",
                              formatMoney(cost.perMonth * 12), formatMoney(cost.perItem), scenario.model.item,
                              formatMoney(cost.perMillion))}}};
}

Section comparisonSection(const Scenario& scenario, const Comparison& comparison) {
    Table table = sideBySide(scenario, comparison);
    if (table.rows.empty())
        return {};
    const double percentile = scenario.target.percentile;
    return {phrase("CPU beside GPU"),
            {std::move(table),
             Paragraph{phrase("{} is the time within which {}% of requests are answered. Capacity used is the share of "
                              "the model servers' capacity that the peak takes. The bottleneck is what fills first.",
                              formatPercentile(percentile), formatNumber(percentile * 100, 6)),
                       Paragraph::Style::Note}}};
}

/// Paper cannot zoom, so it shows only the traffic around the peak and the break-even.
Chart costChartForPaper(const Overview& overview) {
    constexpr double margin = 20;
    const PerSecond peak = overview.scenario.traffic.peak;
    const Crossing crossing = overview.breakEven.crossing.value_or(Crossing{peak, peak});
    const double from = std::min(peak, crossing.from).value / margin;
    const double to = std::max(peak, crossing.to).value * margin;
    Chart chart = costChart(overview);
    for (Series& series : chart.series)
        std::erase_if(series.points, [=](const ChartPoint& point) { return point.x < from || point.x > to; });
    return chart;
}

Chart scatterForPaper(const Scenario& scenario, std::span<const Option> options) {
    constexpr std::size_t mostDots = 100;
    Chart chart = optionsScatter(scenario, options.first(std::min(options.size(), mostDots))).chart;
    chart.title = options.size() > mostDots ? phrase("The first {} options", mostDots) : phrase("The options");
    return chart;
}

Section chartsSection(const Overview& overview, const Alternatives& alternatives) {
    const SidePlan* leading = leadingPlan(overview.comparison);
    if (!leading || leading->option.shortfall == Shortfall::Memory)
        return {};
    const Scenario& scenario = overview.scenario;
    Chart latencies = latencyDistributionChart(scenario, leading->option);
    latencies.title = phrase("Latency of the {} fleet at the peak", displayName(leading->option.side));
    Section section{phrase("Charts"), {}, true};
    for (Chart chart : {throughputChart(overview), latencyChart(overview), costChartForPaper(overview),
                        stageChart(overview), latencies, scatterForPaper(scenario, alternatives.options)}) {
        if (chart.emptyMessage.empty())
            section.blocks.emplace_back(std::move(chart));
    }
    section.blocks.emplace_back(
        Paragraph{phrase("Labelled dots mark this plan, and a faint line is extrapolated. Throughput, latency and load "
                         "are those of each fleet with its spares lost. The cost chart sizes both fleets anew, "
                         "in whole machines, at each rate."),
                  Paragraph::Style::Note});
    return section;
}

} // namespace

ReportContent reportContent(const Overview& overview, const Alternatives& alternatives, const Catalog& catalog,
                            std::chrono::year_month_day today, std::vector<Section> extras,
                            const std::optional<Warning>& firstRisk) {
    const Scenario& scenario = overview.scenario;
    const Comparison& comparison = overview.comparison;
    std::vector<Warning> warnings = warningsFor(scenario, comparison, alternatives.options, catalog, today);
    if (firstRisk)
        warnings.insert(warnings.begin(), *firstRisk);
    const std::span<const Warning> risks(warnings);
    const std::size_t mainRisks = std::min(risks.size(), risksOnPageOne(comparison.verdict));

    ReportContent content;
    content.title = scenario.name.empty() ? scenario.model.name : scenario.name;
    content.subtitle = phrase("Inference capacity plan, {}", isoDate(today));
    content.footer = phrase("Made with inferplan {}", version());
    auto& sections = content.sections;
    sections = {recommendationSection(overview, catalog),
                billSection(scenario, comparison),
                comparisonSection(scenario, comparison),
                {phrase("Main risks and savings"), warningBlocks(risks.first(mainRisks))},
                chartsSection(overview, alternatives),
                {phrase("Further cautions"), warningBlocks(risks.subspan(mainRisks))},
                arithmeticSection(scenario, comparison),
                firmnessSection(scenario, comparison, overview.breakEven, alternatives.sensitivities),
                alternativesSection(scenario, comparison, alternatives.options)};
    std::ranges::move(extras, std::back_inserter(sections));
    sections.push_back(assumptionsSection(scenario, comparison, catalog));
    std::erase_if(sections, [](const Section& section) { return section.blocks.empty(); });
    return content;
}

} // namespace inferplan

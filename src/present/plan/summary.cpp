#include "present/plan/summary.h"

#include "core/planning/findings.h"
#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"
#include "present/plan/verdict.h"
#include "present/plan/working.h"

namespace inferplan {
namespace {

std::vector<std::string> billRow(const Pool& tier, std::string job) {
    const Instance& instance = tier.instance();
    return {instance.name,
            tier.offer.listing->region,
            std::move(job),
            joined({instance.gpu ? chipName(instance) : "", formatCount(instance.vcpus, "vCPU")}, ", "),
            formatWhole(tier.count),
            formatHourly(tier.offer.price),
            formatMoney(tier.price() * billingMonth)};
}

std::string computeRented(const Option& option) {
    double vcpus = 0;
    double cores = 0;
    for (const Pool& pool : option.pools) {
        vcpus += static_cast<double>(pool.count) * pool.instance().vcpus;
        cores += static_cast<double>(pool.count) * pool.instance().physicalCores();
    }
    return phrase("{} on {}", formatCount(vcpus, "vCPU"), formatCount(cores, phrase("core")));
}

std::string computeNeeded(const Option& option) {
    const std::string preparing = phrase("{} to preprocess", formatCount(option.preprocessVcpus, "vCPU"));
    return option.side == Side::Gpu
               ? preparing
               : phrase("{}, {} to infer", preparing, formatCount(option.inferenceCores, phrase("core")));
}

/// A row's label and one side's cell.
using SideCell = std::pair<std::string, std::string>;

std::vector<SideCell> sideCells(const Scenario& scenario, const SidePlan& plan) {
    const Option& option = plan.option;
    const std::string load = formatShare(option.stability.load);
    const std::string range = plan.range ? monthlyRange(plan) : std::string(noFigure);
    return {
        {phrase("Fleet"), fleetName(option)},
        {phrase("Model runs in"),
         phrase("{} with {}", displayName(option.precision), displayName(option.service.runtime))},
        {phrase("Per month"),
         fmt::format("{} ({})", formatMoney(option.cost.perMonth), formatHourly(option.cost.perHour))},
        {phrase("Per million {}", plural(scenario.model.item)),
         phrase("{} ({} if always full)", formatMoney(option.cost.perMillion),
                formatMoney(option.cost.perMillionAtFullLoad))},
        {phrase("{} at the peak", formatPercentile(scenario.target.percentile)), latencyWithInterval(option)},
        {phrase("Target"), option.meetsTarget() ? phrase("met") : phrase("missed: {}", displayName(option.shortfall))},
        {phrase("Queue"), queueState(option)},
        {phrase("Batch"),
         phrase("mean {}, limit {}", formatNumber(option.queueResult->meanBatch), option.queue.maxBatch)},
        {phrase("True load"), option.side == Side::Gpu
                                  ? phrase("{} (nvidia-smi reads {})", load, formatShare(option.queueResult->busy))
                                  : load},
        {phrase("CPU needed"), computeNeeded(option)},
        {phrase("CPU in the fleet"), computeRented(option)},
        {phrase("Bottleneck"), displayName(option.bottleneck)},
        {phrase("Batch times"),
         joined({displayName(option.service.basis), isExtrapolated(option) ? phrase("extrapolated") : ""}, ", ")},
        {phrase("Cost if those are off"), range.empty() ? phrase("unchanged") : range},
    };
}

} // namespace

std::string questionText(const Scenario& scenario, const Catalog& catalog) {
    const Target& target = scenario.target;
    return phrase("The plan is for {} at a peak of {} ({} on average), with {} answered within {} {}. Prices: {}.",
                  scenario.model.name, formatRate(scenario.traffic.peak, scenario.model.item),
                  formatRate(scenario.traffic.average), formatNumber(target.percentile * 100, 6) + "%",
                  formatTime(target.latency),
                  target.spares > 0
                      ? phrase("even after losing {} of each type", formatCount(target.spares, phrase("machine")))
                      : phrase("and no spare machine"),
                  marketName(scenario.market, catalog));
}

std::vector<Block> verdictBlocks(const Scenario& scenario, const Comparison& comparison) {
    VerdictText text = verdictText(scenario, comparison);
    std::vector<Block> blocks = {Paragraph{std::move(text.headline), Paragraph::Style::Lead}};
    if (!text.detail.empty())
        blocks.emplace_back(Paragraph{std::move(text.detail)});
    if (!text.command.empty())
        blocks.emplace_back(Paragraph{std::move(text.command), Paragraph::Style::Code});
    return blocks;
}

Table billOfMachines(const Option& option) {
    Table table{{{phrase("Type")},
                 {phrase("Region")},
                 {phrase("Job")},
                 {phrase("Each has")},
                 {phrase("Count"), true},
                 {phrase("Each"), true},
                 {phrase("Per month"), true}}};
    table.rows = {billRow(option.servers(), option.preprocessingServers() ? phrase("runs the model")
                                                                          : phrase("preprocesses, runs the model"))};
    if (option.preprocessingServers())
        table.rows.push_back(billRow(*option.preprocessingServers(), phrase("preprocesses (gateway)")));
    table.emphasisedRow = table.rows.size();
    table.rows.push_back({phrase("Total"), "", "", "",
                          formatWhole(option.servers().count +
                                      (option.preprocessingServers() ? option.preprocessingServers()->count : 0)),
                          "", formatMoney(option.cost.perMonth)});
    return table;
}

Table sideBySide(const Scenario& scenario, const Comparison& comparison) {
    Table table{{{}}};
    for (const Side side : {Side::Cpu, Side::Gpu}) {
        const auto& plan = comparison.side(side);
        if (!plan || plan->option.shortfall == Shortfall::Memory)
            continue;
        const bool chosen = comparison.recommended == side && comparison.verdict != Verdict::Tie;
        table.columns.push_back({chosen ? phrase("{} (recommended)", displayName(side)) : displayName(side)});
        std::vector<SideCell> cells = sideCells(scenario, *plan);
        table.rows.resize(cells.size());
        for (std::size_t row = 0; row < cells.size(); ++row) {
            if (table.rows[row].empty())
                table.rows[row].push_back(std::move(cells[row].first));
            table.rows[row].push_back(std::move(cells[row].second));
        }
        table.emphasisedRow = 2;
    }
    return table;
}

std::vector<Block> warningBlocks(std::span<const Warning> warnings) {
    std::vector<Block> blocks;
    for (const Warning& warning : warnings)
        blocks.emplace_back(Paragraph{warning.text + " " + warning.fix, Paragraph::Style::Bullet});
    return blocks;
}

} // namespace inferplan

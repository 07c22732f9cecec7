#include "core/planning/planner.h"

#include "core/planning/ranking.h"
#include "core/planning/sidesearch.h"
#include "core/planning/workspace.h"

#include <algorithm>

namespace inferplan {
namespace {

std::optional<CostRange> costRange(const Job& job, const Scenario& scenario, const Option& option) {
    // The same family, since slower or faster times often change the best size but hardly ever the best chip.
    SideChoice choice = scenario.side(option.side);
    choice.precision = option.precision;
    if (choice.instance == anyChoice)
        choice.instance = option.servers().instance().family;
    const auto priceAt = [&](TimeChoice::End end) {
        return SideSearch(job, scenario, option.side, choice, {end}).lowestPrice(job);
    };
    const std::optional<DollarsPerHour> low = priceAt(TimeChoice::End::Fast);
    if (!option.meetsTarget())
        return low ? std::optional(CostRange{*low}) : std::nullopt;
    const DollarsPerHour likely = option.cost.perHour;
    const std::optional<DollarsPerHour> high = priceAt(TimeChoice::End::Slow);
    return CostRange{std::min(likely, low.value_or(likely)), high ? std::optional(std::max(likely, *high)) : high};
}

std::optional<SidePlan> planSide(const Job& job, const Scenario& scenario, Side side) {
    const SideSearch search(job, scenario, side, scenario.side(side));
    std::optional<Option> option = FleetSearch(job, search.rules).confirmed(search.layouts);
    if (!option)
        return std::nullopt;
    const std::optional<CostRange> range = costRange(job, scenario, *option);
    return SidePlan{std::move(*option), range};
}

/// Prices this close would swap with the next price list, however well the model is measured.
bool isTooCloseToCall(const SidePlan& cheaper, const SidePlan& dearer) {
    constexpr double samePrice = 1.05;
    return !cheaper.range->high || *cheaper.range->high >= dearer.range->low ||
           dearer.option.cost.perHour <= cheaper.option.cost.perHour * samePrice;
}

Side lessCertainSide(const SidePlan& cpu, const SidePlan& gpu) {
    const auto doubt = [](const SidePlan& plan) {
        const ServiceCurve& service = plan.option.service;
        return std::tuple(service.basis != Basis::Measured, plan.range->high.value_or(anyPrice) - plan.range->low,
                          service.highFactor / service.lowFactor);
    };
    return doubt(cpu) > doubt(gpu) ? Side::Cpu : Side::Gpu;
}

void giveVerdict(Comparison& comparison) {
    const auto priceOf = [](const std::optional<SidePlan>& plan) {
        return plan && plan->option.meetsTarget() ? std::optional(plan->option.cost.perHour) : std::nullopt;
    };
    const auto cpuPrice = priceOf(comparison.cpu);
    const auto gpuPrice = priceOf(comparison.gpu);
    comparison.recommended = cheaperSide(cpuPrice, gpuPrice);
    if (!comparison.recommended)
        return;
    const bool cpuWins = comparison.recommended == Side::Cpu;
    comparison.verdict = cpuWins ? Verdict::Cpu : Verdict::Gpu;
    if (!cpuPrice || !gpuPrice)
        return;
    const SidePlan& cpu = *comparison.cpu;
    const SidePlan& gpu = *comparison.gpu;
    if (cpuWins ? isTooCloseToCall(cpu, gpu) : isTooCloseToCall(gpu, cpu)) {
        comparison.verdict = Verdict::Tie;
        comparison.sideToMeasure = lessCertainSide(cpu, gpu);
    }
}

} // namespace

Planner::Planner(const Catalog& catalog, const Calibration& calibration)
    : m_workspace(std::make_unique<Workspace>(catalog, calibration)) {}

Planner::~Planner() = default;

Comparison Planner::compare(const Scenario& scenario) {
    const Job job(*m_workspace, scenario, Effort::Screen);
    Comparison comparison{.cpu = planSide(job, scenario, Side::Cpu),
                          .gpu = planSide(job, scenario, Side::Gpu),
                          .preprocessVcpus = job.preprocessVcpus()};
    giveVerdict(comparison);
    return comparison;
}

std::vector<Option> Planner::rankOptions(const Scenario& scenario, const Progress& progress) {
    return rankCatalog(*m_workspace, scenario, progress);
}

void Planner::stopOn(std::stop_token token) {
    m_workspace->stopOn(std::move(token));
}

const Catalog& Planner::catalog() const {
    return m_workspace->catalog();
}

std::optional<Dollars> monthlyBill(const Comparison& comparison) {
    if (!comparison.recommended)
        return std::nullopt;
    return comparison.autoscaledPerMonth.value_or(comparison.side(*comparison.recommended)->option.cost.perMonth);
}

std::optional<Dollars> monthlySaving(const Comparison& comparison) {
    const std::optional<Dollars> bill = monthlyBill(comparison);
    return bill && comparison.today ? std::optional(comparison.today->option.cost.perMonth - *bill) : std::nullopt;
}

std::optional<Side> cheaperSide(std::optional<DollarsPerHour> cpu, std::optional<DollarsPerHour> gpu) {
    if (!cpu && !gpu)
        return std::nullopt;
    return gpu && (!cpu || costsLess(*gpu, *cpu)) ? Side::Gpu : Side::Cpu;
}

} // namespace inferplan

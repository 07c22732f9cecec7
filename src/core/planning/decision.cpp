#include "core/planning/decision.h"

#include "core/planning/findings.h"
#include "core/planning/preference.h"
#include "core/planning/question.h"

namespace inferplan {
namespace {

/// What a side costs for what it does, at its likely batch times and at both ends of their range. Lower is better.
struct Score {
    double low = 0;
    double likely = 0;
    double high = 0;
};

Score scoreOf(const SidePlan& plan, bool hasBudget) {
    const ServiceCurve& service = plan.option.service;
    if (hasBudget) { // The money is the same, so the fleet that carries more is the cheaper.
        const double each = 1 / plan.option.peak.value;
        return {each * service.lowFactor, each, each * service.highFactor};
    }
    return {plan.range->low.value, averageSpend(plan.option).value, plan.range->high.value_or(anyPrice).value};
}

/// Prices this close would swap with the next price list, however well the model is measured.
bool isTooCloseToCall(const Score& winner, const Score& loser) {
    constexpr double samePrice = 1.05;
    return winner.high >= loser.low || loser.likely <= winner.likely * samePrice;
}

Side provenSide(const Comparison& comparison, const Score& cpu, const Score& gpu, Side cheaper) {
    if (cpu.high == gpu.high && cpu.high == anyPrice.value)
        return cheaper;
    const auto cpuComplexity = complexityOf(comparison.cpu->option.pools);
    const auto gpuComplexity = complexityOf(comparison.gpu->option.pools);
    const bool areNear = std::max(cpu.high, gpu.high) <= std::min(cpu.high, gpu.high) * simplicityAllowance;
    if (areNear && cpuComplexity != gpuComplexity)
        return cpuComplexity < gpuComplexity ? Side::Cpu : Side::Gpu;
    return gpu.high < cpu.high ? Side::Gpu : Side::Cpu;
}

auto uncertaintyOf(const SidePlan& plan, const Score& score) {
    const ServiceCurve& service = plan.option.service;
    return std::tuple(service.basis != Basis::Measured, score.high - score.low, service.highFactor / service.lowFactor);
}

} // namespace

void giveVerdict(Comparison& comparison, const Scenario& scenario) {
    const bool cpuMeets = comparison.cpu && comparison.cpu->option.meetsTarget();
    const bool gpuMeets = comparison.gpu && comparison.gpu->option.meetsTarget();
    if (!cpuMeets && !gpuMeets)
        return;
    comparison.recommended = cpuMeets ? Side::Cpu : Side::Gpu;
    if (cpuMeets && gpuMeets) {
        const Score cpu = scoreOf(*comparison.cpu, asksWhatMoneyCarries(scenario));
        const Score gpu = scoreOf(*comparison.gpu, asksWhatMoneyCarries(scenario));
        const Side cheaper = cheaperSide(DollarsPerHour{cpu.likely}, DollarsPerHour{gpu.likely}).value();
        comparison.recommended =
            scenario.search.prefer == Preference::Proven ? provenSide(comparison, cpu, gpu, cheaper) : cheaper;
        if (comparison.recommended == Side::Cpu ? isTooCloseToCall(cpu, gpu) : isTooCloseToCall(gpu, cpu)) {
            comparison.verdict = Verdict::Tie;
            comparison.sideToMeasure =
                uncertaintyOf(*comparison.cpu, cpu) > uncertaintyOf(*comparison.gpu, gpu) ? Side::Cpu : Side::Gpu;
            return;
        }
    }
    comparison.verdict = comparison.recommended == Side::Cpu ? Verdict::Cpu : Verdict::Gpu;
}

} // namespace inferplan

#include "core/planning/findings.h"

#include "core/hardware/peaks.h"
#include "core/planning/fleetsearch.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace inferplan {
namespace {

constexpr double idleGpuLoad = 0.1;
constexpr double precariousLoad = 0.92;
constexpr double noticeableLinkLoad = 0.25;
constexpr double worthwhileSaving = 0.03;
constexpr std::chrono::months priceShelfLife{6};

/// Its own vCPUs hold the GPU back, and that costs machines or the target.
bool starvesItsGpu(const Option& option) {
    return option.side == Side::Gpu && option.preprocessingServers() == nullptr &&
           option.bottleneck == Stage::Preprocessing && (option.serving > 1 || !option.meetsTarget());
}

bool fillsALinkWithFloats(const Scenario& scenario, const Option& option) {
    const StageLoad* link = narrowestLink(option);
    const StageLoad* model = stageOf(option, modelStage(option.side));
    return scenario.preprocessing.tensor == TensorType::Float32 && link != nullptr && model != nullptr &&
           link->load > noticeableLinkLoad && link->capacity < model->capacity;
}

bool leavesTensorCoresIdle(const Option& option) {
    const auto& gpu = option.servers().instance().gpu;
    return gpu && option.precision == Precision::Fp32 && gpu->tensorCoresPerSm > 0 && gpuPeak(*gpu, Precision::Fp16);
}

std::vector<Concern> concernsAbout(const Scenario& scenario, const Comparison& comparison, const Option& option) {
    const bool chosen = comparison.recommended == option.side;
    const bool onCpu = option.side == Side::Cpu;
    const bool starved = starvesItsGpu(option);
    const bool floats = fillsALinkWithFloats(scenario, option);
    // The verdict itself explains the side that comes nearest, and the two mistakes explain the overload they cause.
    const bool explained = leadingPlan(comparison)->option.side == option.side ||
                           (option.shortfall == Shortfall::Unstable && (starved || floats));
    if (option.shortfall == Shortfall::Memory)
        return explained ? std::vector<Concern>{} : std::vector{Concern::MissesTarget};
    const std::pair<Concern, bool> checks[] = {
        {Concern::MissesTarget, !option.meetsTarget() && !explained},
        {Concern::StarvedGpu, starved},
        {Concern::FloatTensors, floats},
        {Concern::NearLimit, option.meetsTarget() && highestLoad(option) > precariousLoad},
        {Concern::Fp32OnTensorCores, leavesTensorCoresIdle(option)},
        {Concern::Int8WithoutVnni,
         onCpu && option.precision == Precision::Int8 && !option.servers().instance().cpu->int8OpsPerCycle},
        {Concern::AccuracyCheck, option.meetsTarget() && needsAccuracyCheck(option.precision)},
        {Concern::Estimated, chosen && comparison.verdict != Verdict::Tie && option.service.basis == Basis::Estimated},
        {Concern::IdleGpu, !onCpu && option.meetsTarget() && averageLoad(scenario, option) < idleGpuLoad},
        {Concern::Extrapolated, isExtrapolated(option)},
    };
    std::vector<Concern> concerns;
    for (const auto& [concern, applies] : checks) {
        if (applies)
            concerns.push_back(concern);
    }
    return concerns;
}

bool catalogDoesBetter(const Comparison& comparison, std::span<const Option> options) {
    if (options.empty() || !options.front().meetsTarget())
        return false;
    return !comparison.recommended ||
           savingOn(leadingPlan(comparison)->option.cost.perHour, options.front().cost.perHour) > worthwhileSaving;
}

bool catalogComesNearer(const Comparison& comparison, std::span<const Option> options) {
    if (comparison.recommended || options.empty() || options.front().meetsTarget())
        return false;
    const Option& nearest = *std::ranges::min_element(options, comesNearer);
    const SidePlan* leading = leadingPlan(comparison);
    return nearest.shortfall != Shortfall::Memory && (leading == nullptr || comesNearer(nearest, leading->option));
}

bool pricesAreOld(const Comparison& comparison, Pricing pricing, std::chrono::year_month_day today) {
    const std::string oldest = oldestPriceDate(comparison, pricing);
    return !oldest.empty() && oldest < isoDate(today - priceShelfLife);
}

} // namespace

std::vector<Finding> findingsIn(const Scenario& scenario, const Comparison& comparison, std::span<const Option> options,
                                std::chrono::year_month_day today) {
    std::vector<Finding> findings;
    for (const Side side : {Side::Gpu, Side::Cpu}) {
        if (const auto& plan = comparison.side(side)) {
            for (const Concern concern : concernsAbout(scenario, comparison, plan->option))
                findings.push_back({concern, side});
        }
    }
    if (scenario.target.spares == 0)
        findings.push_back({Concern::NoSpare});
    if (catalogDoesBetter(comparison, options))
        findings.push_back({Concern::CheaperOption});
    if (catalogComesNearer(comparison, options))
        findings.push_back({Concern::NearestOption});
    if (scenario.market.pricing == Pricing::Spot)
        findings.push_back({Concern::SpotPrices});
    if (pricesAreOld(comparison, scenario.market.pricing, today))
        findings.push_back({Concern::OldPrices});
    std::ranges::stable_sort(findings, {}, &Finding::concern);
    return findings;
}

const SidePlan* leadingPlan(const Comparison& comparison) {
    if (comparison.recommended)
        return &*comparison.side(*comparison.recommended);
    if (!comparison.cpu || !comparison.gpu) {
        const auto& only = comparison.cpu ? comparison.cpu : comparison.gpu;
        return only ? &*only : nullptr;
    }
    return comesNearer(comparison.cpu->option, comparison.gpu->option) ? &*comparison.cpu : &*comparison.gpu;
}

double savingOn(DollarsPerHour dearer, DollarsPerHour cheaper) {
    return dearer.value > 0 ? 1 - cheaper / dearer : 0;
}

std::string isoDate(std::chrono::year_month_day date) {
    return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                       static_cast<unsigned>(date.day()));
}

std::string oldestPriceDate(const Comparison& comparison, Pricing pricing) {
    std::vector<std::string> dates;
    for (const auto* plan : {&comparison.cpu, &comparison.gpu}) {
        if (!*plan)
            continue;
        for (const Pool& pool : (*plan)->option.pools)
            dates.push_back(pool.offer.listing->dateUnder(pricing));
    }
    return dates.empty() ? "" : std::ranges::min(dates);
}

} // namespace inferplan

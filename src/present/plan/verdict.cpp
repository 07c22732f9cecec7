#include "present/plan/verdict.h"

#include "core/planning/findings.h"
#include "core/prices/changes.h"
#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"
#include "present/plan/measurement.h"
#include "present/profile/classical.h"

#include <cmath>

namespace inferplan {
namespace {

std::string fleetWithKind(const Scenario& scenario, const Option& option) {
    const std::string region = scenario.market.provider == anyChoice ? option.servers().offer.listing->region : "";
    return fmt::format("{} ({})", fleetName(option),
                       joined({displayName(option.side), displayName(option.precision), region}, ", "));
}

/// How the other side compares, to follow the winner's price.
std::string marginOver(const Option& winner, const std::optional<SidePlan>& other) {
    const std::string side = displayName(otherSide(winner.side));
    if (!other)
        return phrase("there is no {} fleet to compare", side);
    if (!other->option.meetsTarget())
        return phrase("the {} fleet misses the target", side);
    const double saving = savingOn(other->option.cost.perHour, winner.cost.perHour);
    if (saving < 0.0005)
        return phrase("the {} fleet costs the same", side);
    return phrase("{} less than the {} fleet's {}", formatShare(saving), side,
                  formatMoney(other->option.cost.perMonth));
}

std::string basisAsPredicate(Basis basis) {
    return basis == Basis::Reference ? phrase("from a cautious reference line") : displayName(basis);
}

std::string unlikeBases(const Comparison& comparison) {
    if (!comparison.cpu || !comparison.gpu)
        return {};
    const Basis cpu = comparison.cpu->option.service.basis;
    const Basis gpu = comparison.gpu->option.service.basis;
    if (cpu == gpu)
        return {};
    return phrase("The evidence differs: CPU batch times are {}, GPU ones {}.", basisAsPredicate(cpu),
                  basisAsPredicate(gpu));
}

VerdictText tieText(const Scenario& scenario, const Comparison& comparison, const Option& cheaper) {
    VerdictText text;
    text.headline =
        phrase("A tie, within the inputs' error. {} costs {}: {}.", fleetWithKind(scenario, cheaper),
               formatMonthly(cheaper.cost.perHour), marginOver(cheaper, comparison.side(otherSide(cheaper.side))));
    if (comparison.sideToMeasure) {
        const Measurement measurement = measurementFor(scenario, comparison.side(*comparison.sideToMeasure)->option);
        text.detail = phrase("To settle it, time {}.", measurement.description);
        text.command = measurement.commands;
    }
    text.detail = joined({text.detail, unlikeBases(comparison)}, " ");
    return text;
}

/// Up to two significant digits, so that the advice really is enough.
Seconds roundedUp(Seconds time) {
    const double step = std::pow(10.0, std::floor(std::log10(time.value)) - 1);
    return {std::ceil(time.value / step) * step};
}

bool hasPinnedCount(const Scenario& scenario, const Option& option) {
    const SideChoice& choice = scenario.side(option.side);
    return choice.count || (option.preprocessingServers() != nullptr && choice.gatewayCount);
}

std::string relaxLatency(const Scenario& scenario, const Option& option) {
    const std::string relax = phrase("relax the target to {}", formatTime(roundedUp(option.latency->atTarget)));
    if (option.queue.maxDelay > scenario.target.latency / 4)
        return phrase("Shorten the {} batching delay, or {}.", formatTime(option.queue.maxDelay), relax);
    if (option.side == Side::Gpu && scenario.preprocessing.time > scenario.target.latency / 2)
        return phrase("Cut the {} of preprocessing, or {}.", formatTime(scenario.preprocessing.time), relax);
    if (hasPinnedCount(scenario, option) && option.queue.curve.time(1) < scenario.target.latency)
        return phrase("Add machines, or {}.", relax);
    return phrase("Choose a faster type or precision, or {}.", relax);
}

std::string relaxOverload(const Scenario& scenario, const Option& option) {
    const auto& stableBatch = option.stability.minStableBatch;
    if (option.bottleneck == Stage::Preprocessing)
        return option.preprocessingServers() ? phrase("Add gateways.")
                                             : phrase("Move preprocessing to gateways, or add vCPUs.");
    if (option.bottleneck != modelStage(option.side)) {
        return scenario.preprocessing.tensor == TensorType::Float32 ? phrase("Send uint8 tensors, or add machines.")
                                                                    : phrase("Add machines, or choose faster links.");
    }
    // A request waits out the running batch and then its own, so a limit that keeps up can still be far too slow.
    if (option.side == Side::Gpu && stableBatch && *stableBatch > option.queue.maxBatch &&
        option.queue.curve.time(*stableBatch) * 2 < scenario.target.latency)
        return phrase("Raise the batch limit to at least {}, or add machines.", *stableBatch);
    return hasPinnedCount(scenario, option) ? phrase("Add machines, or let the planner choose how many.")
                                            : phrase("Choose a faster type or precision.");
}

std::string overloadOf(const Scenario& scenario, const Option& option) {
    const StageLoad* stage = stageOf(option, option.bottleneck);
    if (!stage)
        return displayName(Shortfall::Unstable);
    return phrase("its {} stage can carry only {} of the {} that arrive", displayName(stage->stage),
                  formatRate(stage->capacity), formatRate(scenario.traffic.peak));
}

} // namespace

VerdictText verdictText(const Scenario& scenario, const Comparison& comparison) {
    const SidePlan* plan = leadingPlan(comparison);
    if (scenario.model.classical && scenario.model.timings.empty()) {
        return {phrase("{} needs a timing before a fleet can be sized.", scenario.model.name),
                whereClassicalModelRuns(scenario.model), classicalTimingCommands()};
    }
    if (!plan)
        return {phrase("No machine on sale here matches your choices."),
                phrase("Choose another region, pricing, type or precision.")};
    const Option& option = plan->option;
    if (option.shortfall == Shortfall::Memory) {
        return {phrase("Neither side meets the target: {}.", whyItMisses(scenario, option)),
                whatToRelax(scenario, option)};
    }
    if (!comparison.recommended) {
        return {phrase("Neither side meets the target. Nearest is {}: {}.", fleetWithKind(scenario, option),
                       whyItMisses(scenario, option)),
                whatToRelax(scenario, option)};
    }
    if (comparison.verdict == Verdict::Tie)
        return tieText(scenario, comparison, option);
    const std::string fleet = fleetWithKind(scenario, option);
    const bool owned = option.servers().instance().provider == ownProvider;
    return {phrase("{} for {}: {}.", owned ? phrase("Own {}", fleet) : phrase("Rent {}", fleet),
                   formatMonthly(option.cost.perHour), marginOver(option, comparison.side(otherSide(option.side)))),
            comparison.side(otherSide(option.side)) ? unlikeBases(comparison)
                                                    : whyNoFleet(otherSide(option.side), scenario, comparison)};
}

std::string whyNoFleet(Side side, const Scenario& scenario, const Comparison& comparison) {
    if (const auto& plan = comparison.side(side)) {
        const Option& option = plan->option;
        if (option.shortfall != Shortfall::Memory)
            return {};
        return capitalised(whyItMisses(scenario, option)) + ". " + whatToRelax(scenario, option);
    }
    const SideChoice& choice = scenario.side(side);
    if (scenario.model.classical && (side == Side::Gpu || scenario.model.timings.empty() ||
                                     !runsClassicalModels({}, choice.precision.value_or(Precision::Fp32),
                                                          choice.runtime.value_or(Runtime::OnnxRuntime))))
        return whereClassicalModelRuns(scenario.model);
    if (side == Side::Gpu && scenario.preprocessing.placement == Placement::SameMachine) {
        return phrase("No GPU machine on sale here matches your choices. To preprocess for itself, it needs more than "
                      "the {} vCPUs that its server takes.",
                      serverVcpus);
    }
    return phrase("No {} machine on sale here matches your choices. Choose another type, precision, region or pricing.",
                  displayName(side));
}

std::string whyItMisses(const Scenario& scenario, const Option& option) {
    const Target& target = scenario.target;
    switch (option.shortfall) {
    case Shortfall::Memory:
        return phrase("the model needs {} of memory in {}, and {} offers it {}",
                      formatBytes(option.memory.neededFor(1)), displayName(option.precision),
                      option.servers().instance().name, formatBytes(option.memory.available));
    case Shortfall::NoSpare:
        return phrase("losing {} would leave none", formatCount(target.spares, phrase("machine")));
    case Shortfall::Unstable:
        return overloadOf(scenario, option);
    case Shortfall::NearLimit:
        return phrase("its {} stage is {} full, too near the limit for latency to settle",
                      displayName(option.bottleneck), formatShare(highestLoad(option)));
    case Shortfall::Latency:
        return phrase("{} is {}, over the {} target", formatPercentile(target.percentile),
                      formatTime(option.latency->atTarget), formatTime(target.latency));
    case Shortfall::Drops:
        return phrase("the queue limit drops {} of requests", formatShare(option.queueResult->dropShare));
    case Shortfall::CpuLimit:
        return phrase("CPUs are {} busy, over the {} limit", formatShare(option.cpuBusy), formatShare(target.cpuLimit));
    case Shortfall::GpuLimit:
        return phrase("GPUs use {} of their capacity, over the {} limit", formatShare(option.stability.load),
                      formatShare(target.gpuLimit));
    case Shortfall::None:
        break;
    }
    return {};
}

std::string whatToRelax(const Scenario& scenario, const Option& option) {
    switch (option.shortfall) {
    case Shortfall::Memory:
        return phrase("Choose a type with more memory, or a smaller precision.");
    case Shortfall::NoSpare:
        return phrase("Raise the count to at least {}, or plan with fewer spares.", scenario.target.spares + 1);
    case Shortfall::Unstable:
    case Shortfall::NearLimit:
        return relaxOverload(scenario, option);
    case Shortfall::Latency:
        return relaxLatency(scenario, option);
    case Shortfall::Drops:
        return phrase("Raise the queue limit, or add machines.");
    case Shortfall::CpuLimit:
        return phrase("Add machines, or raise the CPU limit to {}.",
                      formatShare(std::ceil(option.cpuBusy * 100) / 100));
    case Shortfall::GpuLimit:
        return phrase("Add machines, or raise the GPU limit to {}.",
                      formatShare(std::ceil(option.stability.load * 100) / 100));
    case Shortfall::None:
        break;
    }
    return {};
}

std::string displayName(Input input) {
    const std::string names[] = {phrase("peak traffic"),   phrase("latency target"), phrase("preprocessing time"),
                                 phrase("CPU batch time"), phrase("GPU batch time"), phrase("CPU price"),
                                 phrase("GPU price")};
    static_assert(std::size(names) == enumCount<Input>);
    return names[static_cast<std::size_t>(input)];
}

std::string changeByFactor(double factor) {
    if (factor < 1)
        return phrase("falls by {}", formatShare(1 - factor));
    return factor < 2 ? phrase("rises by {}", formatShare(factor - 1)) : phrase("rises {}", formatFactor(factor));
}

std::string mostSensitiveInput(const Scenario& /*scenario*/, const std::vector<Sensitivity>& sensitivities) {
    if (sensitivities.empty())
        return {};
    const auto& [input, factor] = sensitivities.front();
    if (!factor) {
        return phrase("The verdict is firm: no one input changes it, even when moved {} either way.",
                      formatFactor(widestSensitivityFactor));
    }
    return phrase("The verdict is most sensitive to the {}: it changes sides if that {}.", displayName(input),
                  changeByFactor(*factor));
}

} // namespace inferplan

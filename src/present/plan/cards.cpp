#include "present/plan/cards.h"

#include "core/planning/findings.h"
#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"
#include "present/plan/verdict.h"
#include "present/plan/working.h"

#include <cmath>

namespace inferplan {
namespace {

std::string stepsTooltip(const std::vector<WorkedStep>& steps, const std::string& remark = {}) {
    std::vector<std::string> lines;
    lines.reserve(steps.size() + 1);
    for (const auto& [name, formula, result] : steps)
        lines.push_back(fmt::format("{}: {} → {}", name, formula, result));
    lines.push_back(remark);
    return joined(lines, "\n");
}

std::string fleetWithPrecision(const Option& option) {
    return fleetName(option) + ", " + displayName(option.precision);
}

std::string tierTooltip(const Pool& tier) {
    const Instance& instance = tier.instance();
    return phrase("{}: {}, {} on {}, {} each in {}", tierName(tier), chipName(instance),
                  formatCount(instance.vcpus, "vCPU"), formatCount(instance.physicalCores(), phrase("core")),
                  formatHourly(tier.offer.price), tier.offer.listing->region);
}

Fact basisFact(const SidePlan& plan) {
    const ServiceCurve& service = plan.option.service;
    const std::string range = monthlyRange(plan);
    return {"basis", displayName(service.basis),
            joined({meaningOf(service.basis), sourceOf(service),
                    range.empty() ? "" : phrase("Over their range the fleet costs {}.", range)},
                   "\n"),
            service.basis == Basis::Estimated ? Tone::Caution : Tone::Plain};
}

Fact batchFact(const Working& working, const Option& option) {
    const bool extrapolated = isExtrapolated(option);
    const std::string sizes =
        phrase("Mean batch {}, limit {}", formatNumber(option.queueResult->meanBatch), option.queue.maxBatch);
    return {"batch", extrapolated ? phrase("{}, extrapolated", sizes) : sizes, stepsTooltip({working.formingBatch()}),
            extrapolated ? Tone::Caution : Tone::Plain};
}

Fact statusFact(const Scenario& scenario, const Comparison& comparison, const Option& option) {
    if (!option.meetsTarget()) {
        return {"status", displayName(option.shortfall),
                capitalised(whyItMisses(scenario, option)) + ".\n" + whatToRelax(scenario, option), Tone::Bad};
    }
    const std::string tooltip = verdictText(scenario, comparison).headline;
    if (comparison.verdict == Verdict::Tie)
        return {"status", phrase("tie"), tooltip, Tone::Caution};
    if (comparison.recommended == option.side)
        return {"status", phrase("recommended"), tooltip, Tone::Good};
    return {"status", phrase("dearer"), tooltip};
}

Figure latencyFigure(const Scenario& scenario, const Option& option) {
    const Target& target = scenario.target;
    const double error = option.latency ? option.latency->relativeError : 0;
    const bool within = option.latency && option.latency->atTarget <= target.latency;
    const std::string percentile = formatPercentile(target.percentile);
    return {"latency", option.latency ? formatTime(option.latency->atTarget) : phrase("unstable"),
            error >= 0.005 ? percentile + " ± " + formatShare(std::round(error * 100) / 100)
                           : phrase("{} latency", percentile),
            stepsTooltip({Working(scenario, option).latency()},
                         phrase("At the peak with {} lost. The target is {}.",
                                formatCount(target.spares, phrase("machine")), formatTime(target.latency))),
            within ? Tone::Plain : Tone::Bad};
}

std::vector<Figure> figuresOf(const Scenario& scenario, const Option& option) {
    const Working working(scenario, option);
    const std::string& item = scenario.model.item;
    return {
        {"month", formatMoney(option.cost.perMonth), phrase("per month"), stepsTooltip(working.monthlyCost())},
        {"million", formatMoney(option.cost.perMillion), phrase("per million"),
         stepsTooltip({working.costPerMillion()},
                      phrase("That is {} per {}, idle time included.", formatMoney(option.cost.perItem), item))},
        latencyFigure(scenario, option),
        {"load", formatShare(option.stability.load), phrase("true load"), stepsTooltip(working.load()),
         option.stability.stable ? Tone::Plain : Tone::Bad},
    };
}

Fact queueFact(const Working& working, const Option& option) {
    const bool stable = highestLoad(option) < 1;
    return {"queue", stable ? phrase("Queue {}", queueState(option)) : capitalised(queueState(option)),
            stepsTooltip({working.stableBatch()},
                         phrase("A queue is stable while its traffic is below the throughput of full batches.")),
            stable ? Tone::Good : Tone::Bad};
}

Fact busyFact(const Working& working, const Option& option) {
    if (option.side == Side::Cpu) {
        return {"busy", phrase("CPUs {} busy", formatShare(std::min(option.cpuBusy, 1.0))),
                stepsTooltip(working.busy()), option.shortfall == Shortfall::CpuLimit ? Tone::Bad : Tone::Plain};
    }
    return {"busy", phrase("nvidia-smi reads {}", formatShare(option.queueResult->busy)),
            stepsTooltip(working.busy(), phrase("Small batches keep a GPU busy long before it is full."))};
}

Fact computeFact(const Working& working, const Option& option) {
    if (option.side == Side::Gpu && option.preprocessVcpus == 0)
        return {"compute", phrase("No preprocessing"), phrase("Requests arrive ready for the model.")};
    if (option.side == Side::Gpu) {
        return {"compute", phrase("Preprocessing takes {}", formatCount(option.preprocessVcpus, "vCPU")),
                stepsTooltip(working.compute(),
                             option.preprocessingServers()
                                 ? phrase("It runs on the gateways.")
                                 : phrase("It runs on the GPU machines, which each keep {} vCPUs for the server.",
                                          serverVcpus))};
    }
    const Instance& instance = option.servers().instance();
    const double count = option.servers().count;
    return {"compute",
            phrase("{} on {}", formatCount(count * instance.vcpus, "vCPU"),
                   formatCount(count * instance.physicalCores(), phrase("core"))),
            stepsTooltip(working.compute(), phrase("Each machine runs {}.", workersPerServer(option)))};
}

std::vector<Fact> factsOf(const Scenario& scenario, const Option& option) {
    const Working working(scenario, option);
    return {
        queueFact(working, option),
        batchFact(working, option),
        busyFact(working, option),
        computeFact(working, option),
        {"bottleneck", phrase("Bottleneck: {}", displayName(option.bottleneck)), stepsTooltip(working.stages()),
         highestLoad(option) < 1 ? Tone::Plain : Tone::Bad},
        {"full-load", phrase("{}/million if always full", formatMoney(option.cost.perMillionAtFullLoad)),
         stepsTooltip({working.fullLoadCost()}, phrase("One server that never idles, with no spare and no gateway."))},
    };
}

/// Less is better for every figure.
template <class Value, class Format>
void markChange(Figure& figure, Value now, Value before, Format format) {
    if (format(now) == format(before))
        return;
    figure.change = now > before ? "+" + format(now - before) : "−" + format(before - now);
    figure.changeTone = now > before ? Tone::Bad : Tone::Good;
}

void markChanges(Card& card, const Option& now, const Option& before) {
    if (fleetWithPrecision(now) != fleetWithPrecision(before))
        card.fleetChange = phrase("was {}", fleetWithPrecision(before));
    markChange(card.figures.at(0), now.cost.perMonth, before.cost.perMonth, [](Dollars d) { return formatMoney(d); });
    markChange(card.figures.at(1), now.cost.perMillion, before.cost.perMillion,
               [](Dollars d) { return formatMoney(d); });
    if (now.latency && before.latency)
        markChange(card.figures.at(2), now.latency->atTarget, before.latency->atTarget, formatTime);
    markChange(card.figures.at(3), now.stability.load, before.stability.load, formatShare);
    card.figures.at(3).changeTone = Tone::Plain; // A fuller machine is neither good nor bad.
}

} // namespace

Card cardFor(Side side, const Scenario& scenario, const Comparison& comparison, const Comparison* baseline) {
    Card card{.side = side, .title = displayName(side)};
    card.emptyMessage = whyNoFleet(side, scenario, comparison);
    if (!card.emptyMessage.empty())
        return card;
    const auto& plan = comparison.side(side);
    const Option& option = plan->option;
    card.fleet = fleetWithPrecision(option);
    card.fleetTooltip =
        joined({tierTooltip(option.servers()),
                option.preprocessingServers() ? tierTooltip(*option.preprocessingServers()) : "",
                phrase("Each count includes {}.", formatCount(scenario.target.spares, phrase("spare")))},
               "\n");
    card.basis = basisFact(*plan);
    card.status = statusFact(scenario, comparison, option);
    card.recommended = comparison.recommended == side;
    card.figures = figuresOf(scenario, option);
    card.facts = factsOf(scenario, option);
    if (baseline != nullptr && whyNoFleet(side, scenario, *baseline).empty())
        markChanges(card, option, baseline->side(side)->option);
    return card;
}

} // namespace inferplan

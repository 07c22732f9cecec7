#include "core/explain/slices.h"
#include "core/planning/layout.h"
#include "present/hardware/wording.h"

namespace inferplan {
namespace {

std::string sizeIfGiven(Bytes size) {
    return size > Bytes{} ? formatBytes(size) : phrase("not in the profile");
}

std::string activationsCell(const Option& option) {
    const Bytes each = option.memory.perItem;
    if (each <= Bytes{})
        return sizeIfGiven(each);
    return phrase("{} at once × {} = {}", formatWhole(itemsInMemory(option)), formatBytes(each),
                  formatBytes(each * itemsInMemory(option)));
}

std::string largestBatchCell(const Option& option) {
    const int largest = largestBatchOf(layoutOf(option));
    if (largest == 0)
        return phrase("none fits");
    return option.memory.perItem > Bytes{} ? formatWhole(largest) : phrase("not known");
}

std::string fitSentence(const Option& option) {
    const bool fits = memoryNeeded(option) <= option.memory.available;
    const bool partial = option.memory.weights <= Bytes{} || option.memory.perItem <= Bytes{};
    const std::string needed = formatBytes(memoryNeeded(option));
    return phrase("Batch {} needs {} of the {} on the {}{}", option.queue.maxBatch,
                  partial ? phrase("at least {}", needed) : needed, formatBytes(option.memory.available),
                  deviceName(option), fits ? "." : phrase(", so it does not fit."));
}

std::string migSentence(const Option& option) {
    const Gpu& gpu = *option.servers().instance().gpu;
    const auto slice = migSliceMemory(gpu);
    if (!slice)
        return phrase("This GPU has no MIG.");
    if (*slice < memoryNeeded(option))
        return phrase("Its smallest MIG slice, {}, is too small.", formatBytes(*slice));
    return phrase("A MIG slice of {} would hold it, with 1/{} of the SMs.", formatBytes(*slice), *gpu.migSlices);
}

std::string fractionSentence(const ExplainedPlan& plan, const Option& gpu) {
    const auto offer = cheapestFractionalGpu(gpu, offersIn(plan.catalog, plan.scenario.market, Side::Gpu));
    if (!offer)
        return phrase("No fractional GPU on sale here holds it.");
    const Instance& instance = *offer->instance;
    return phrase("The cheapest fractional GPU that holds it is {}: 1/{} of the {} for {}. Measure its speed first.",
                  instance.name, formatNumber(1 / instance.gpuCount), instance.gpu->name,
                  formatHourly(offer->price, plan.scenario.currency));
}

Chart memoryChart(const Option& option) {
    const MemoryFit& memory = option.memory;
    std::vector<FigureBar> bars;
    const auto add = [&bars](const std::string& name, Bytes size, Role role) {
        bars.push_back({name, size / gigabytes(1), sizeIfGiven(size), role});
    };
    add(phrase("Weights"), memory.weights, roleOf(option.side));
    add(phrase("Activations"), memory.perItem * itemsInMemory(option), roleOf(option.side));
    add(phrase("Runtime"), memory.reserved, roleOf(option.side));
    add(phrase("Available"), memory.available, Role::Neutral);
    return figureChart(phrase("On the {} at batch {}", deviceName(option), option.queue.maxBatch),
                       {.title = phrase("Memory (GB)"), .unit = "GB"}, bars);
}

} // namespace

Blocks memoryTopic(const ExplainedPlan& plan) {
    const std::vector<SideRow> rows = {
        {phrase("Weights"),
         [](const Option& o) { return sizeIfGiven(o.memory.weights) + " (" + displayName(o.precision) + ")"; }},
        {phrase("Activations"), activationsCell},
        {phrase("Allowance for the runtime"), [](const Option& o) { return formatBytes(o.memory.reserved); }},
        {phrase("Needed"),
         [](const Option& o) {
             return phrase("{} of {}", formatBytes(memoryNeeded(o)), formatBytes(o.memory.available));
         }},
        {phrase("Largest batch that fits"), largestBatchCell},
    };
    std::vector<std::string> sentences{fitSentence(*plan.options().back())};
    if (const Option* gpu = plan.option(Side::Gpu)) {
        if (gpu->memory.weights > Bytes{}) {
            sentences.push_back(migSentence(*gpu));
            sentences.push_back(fractionSentence(plan, *gpu));
        } else {
            sentences.push_back(
                phrase("Add the parameter count to the profile to see whether part of a GPU would do."));
        }
    }
    return {finding(sentences), memoryChart(*plan.options().back()), sideColumns(plan, rows)};
}

} // namespace inferplan

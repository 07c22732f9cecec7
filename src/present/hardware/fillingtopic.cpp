#include "present/hardware/wording.h"

namespace inferplan {
namespace {

std::string countOf(std::int64_t count, const std::string& noun) {
    return formatCount(static_cast<double>(count), noun);
}

std::string resourceName(SmResource resource) {
    const std::string names[] = {phrase("threads"), phrase("block slots"), phrase("registers"),
                                 phrase("shared memory")};
    return names[static_cast<std::size_t>(resource)];
}

std::string launchName(const ExplainedPlan& plan, int batch) {
    if (plan.choices.launch)
        return phrase("This launch");
    if (const Layer* layer = plan.layer())
        return phrase("At batch {}, a typical launch of layer {} ({})", batch,
                      layer - plan.scenario.model.layers.data() + 1, shortName(layer->name));
    return phrase("The profile has no layers. At batch {}, one thread for each input value", batch);
}

Paragraph fillingFinding(const ExplainedPlan& plan, const Option& option) {
    const Gpu& gpu = *option.servers().instance().gpu;
    const Launch launch = plan.launch();
    const auto waves = wavesOf(launch, gpu);
    const std::string name = launchName(plan, option.queue.maxBatch);
    if (!waves) {
        return finding({phrase("{} fails on the {}: an SM has too little for one block, in {}.", name,
                               deviceName(option), resourceName(occupancyOf(launch, gpu).limit))});
    }
    const std::int64_t blocks = gridOf(launch).blocks;
    std::string advice = phrase("That keeps every SM at work, so a larger batch gains little here.");
    if (blocks < gpu.sms)
        advice =
            phrase("That leaves {} idle, so a larger batch costs little more time.", countOf(gpu.sms - blocks, "SM"));
    else if (waves->count <= 3 && waves->lastShare < 0.75)
        advice = phrase("The last wave is only {} full, so a larger batch is cheap.", formatShare(waves->lastShare));
    return finding({phrase("{} runs {} in {} on the {} SMs of the {}.", name, countOf(blocks, phrase("block")),
                           countOf(waves->count, phrase("wave")), gpu.sms, deviceName(option)),
                    advice});
}

std::string gridCell(const Launch& launch) {
    const LaunchGrid grid = gridOf(launch);
    return phrase("{} in {} of {}: {}, {}", countOf(launch.threads, phrase("thread")),
                  countOf(grid.blocks, phrase("block")), formatWhole(launch.threadsPerBlock),
                  countOf(grid.warps, phrase("warp")), countOf(grid.idleThreads, phrase("idle thread")));
}

std::vector<std::pair<SmResource, int>> blocksAllowed(const Occupancy& occupancy, const Gpu& gpu) {
    std::vector<std::pair<SmResource, int>> allowed{{SmResource::Threads, occupancy.blocksByThreads},
                                                    {SmResource::Registers, occupancy.blocksByRegisters}};
    if (occupancy.blocksBySharedMemory)
        allowed.emplace_back(SmResource::SharedMemory, *occupancy.blocksBySharedMemory);
    allowed.emplace_back(SmResource::BlockSlots, gpu.maxBlocksPerSm);
    return allowed;
}

std::string blocksPerSmCell(const Occupancy& occupancy, const Gpu& gpu) {
    std::string cell;
    for (const auto& [resource, blocks] : blocksAllowed(occupancy, gpu))
        cell = joined({cell, phrase("{} by {}", blocks, resourceName(resource))}, ", ");
    return cell;
}

Table fillingTable(const Launch& launch, const Gpu& gpu) {
    const Occupancy occupancy = occupancyOf(launch, gpu);
    Table table{.columns = {{}, {}}};
    table.rows = {{phrase("Grid"), gridCell(launch)},
                  {phrase("Blocks an SM holds"), blocksPerSmCell(occupancy, gpu)},
                  {phrase("Occupancy"),
                   phrase("{}, limited by {}: {} threads an SM. Full, the GPU holds {} threads in {} warps",
                          formatShare(occupancy.share), resourceName(occupancy.limit), formatWhole(occupancy.threads),
                          formatWhole(residentThreads(gpu)), formatWhole(residentWarps(gpu)))}};
    if (const auto waves = wavesOf(launch, gpu)) {
        table.rows.push_back(
            {phrase("Waves"), phrase("{} of up to {}; the last is {} full", countOf(waves->count, phrase("wave")),
                                     countOf(waves->blocksPerWave, phrase("block")), formatShare(waves->lastShare))});
    }
    const int shortWay = 10;
    const int longWay = 30;
    table.rows.push_back(
        {phrase("Divergent branch"),
         phrase("Over ways of {} and {} instructions a warp issues {} in place of {}, if even one thread differs",
                shortWay, longWay, branchInstructions(shortWay, longWay, warpSize - 1),
                branchInstructions(shortWay, longWay, warpSize))});
    const auto atStride = [](int stride) { return readTransactions(bytesPerValue(Precision::Fp32), stride); };
    table.rows.push_back({phrase("Strided reads"),
                          phrase("A warp reads adjacent floats in {} transaction, every 4th in {} and every 32nd in {}",
                                 atStride(1), atStride(4), atStride(32))});
    return table;
}

Chart occupancyChart(const Launch& launch, const Gpu& gpu) {
    const Occupancy occupancy = occupancyOf(launch, gpu);
    std::vector<FigureBar> bars;
    for (const auto& [resource, blocks] : blocksAllowed(occupancy, gpu)) {
        const bool isLimit = resource == occupancy.limit;
        bars.push_back({capitalised(resourceName(resource)), static_cast<double>(blocks),
                        isLimit ? phrase("{}: the limit", blocks) : formatWhole(blocks),
                        isLimit ? Role::Gpu : Role::Neutral});
    }
    return figureChart(phrase("Blocks that one SM has room for"),
                       {.title = phrase("Blocks"), .unit = phrase("blocks"), .notation = Notation::Whole}, bars);
}

} // namespace

Blocks fillingTopic(const ExplainedPlan& plan, const Option& gpu) {
    const Gpu& chip = *gpu.servers().instance().gpu;
    return {fillingFinding(plan, gpu), occupancyChart(plan.launch(), chip), fillingTable(plan.launch(), chip)};
}

} // namespace inferplan

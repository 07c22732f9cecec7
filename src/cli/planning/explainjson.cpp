#include "cli/planning/explainjson.h"

#include "core/explain/datapaths.h"
#include "core/explain/decode.h"
#include "core/explain/launches.h"
#include "core/explain/readings.h"
#include "core/explain/slices.h"
#include "core/planning/layout.h"

#include <nlohmann/json.hpp>

namespace inferplan {
namespace {

template <class Tag>
JsonOutput inUnitsOf(Quantity<Tag> unit, std::optional<Quantity<Tag>> quantity) {
    return quantity ? JsonOutput(*quantity / unit) : nullptr;
}

void addGpuFigures(JsonOutput& json, const ExplainedPlan& plan, const Option& gpu,
                   const std::optional<NetworkWork>& network) {
    const GpuReadings readings = readingsOf(network, gpu);
    const DataPath path = dataPathOf(plan.scenario, gpu);
    json["amdahl_limit"] = orNull(amdahlLimit(path.transferShare()));
    json["busy"] = readings.busy;
    json["sm_activity"] = readings.smActivity;
    json["load"] = readings.load;
    json["true_load"] = readings.trueLoad;
    json["launches"] = nullptr;
    if (network) {
        const LaunchComparison launches = compareLaunches(*network, gpu, gpu.queue.maxBatch, plan.calibration);
        json["launches"] = launches.in(launches.planned).launches;
    }
    const Gpu& chip = *gpu.servers().instance().gpu;
    const auto waves = wavesOf(plan.launch(), chip);
    json["blocks"] = gridOf(plan.launch()).blocks;
    json["occupancy"] = occupancyOf(plan.launch(), chip).share;
    json["waves"] = waves ? JsonOutput(waves->count) : nullptr;
}

JsonOutput explainedSideJson(const ExplainedPlan& plan, const Option& option) {
    const PeakFigures figures = peakFigures(plan.scenario, option);
    const auto network = networkOf(plan.scenario.model, plan.calibration);
    JsonOutput json;
    json["instance"] = option.servers().instance().name;
    json["precision"] = nameOf(option.precision);
    json["max_batch"] = option.queue.maxBatch;
    json["peak_tflops"] = figures.peak / teraflops(1);
    json["mfu"] = figures.achieved ? JsonOutput(figures.achieved->share) : nullptr;
    json["usd_per_tflops_hour"] = figures.pricePerTeraflop.value;
    json["joules_per_item"] = orNull(figures.joulesPerItem);
    json["ridge_flops_per_byte"] = orNull(roofOf(option).ridge());
    json["flops_per_byte"] =
        network ? JsonOutput(rooflinePoint(*network, option, option.queue.maxBatch).intensity) : nullptr;
    json["memory_bytes"] = memoryNeeded(option).value;
    json["largest_batch"] = option.memory.perItem > Bytes{} ? JsonOutput(largestBatchOf(layoutOf(option))) : nullptr;
    if (option.side == Side::Gpu)
        addGpuFigures(json, plan, option, network);
    return json;
}

JsonOutput decodeHostJson(const ExplainedPlan& plan, Side side) {
    const Option* option = plan.option(side);
    const auto host =
        option ? decodeHost(*plan.languageModel(), plan.contextTokens(), option->servers().offer) : std::nullopt;
    if (!host)
        return nullptr;
    JsonOutput json;
    json["instance"] = host->offer.instance->name;
    json["devices"] = host->devices;
    json["machines"] = host->machines;
    json["nvlink"] = host->interconnect == Interconnect::NvLink;
    json["streams"] = static_cast<std::int64_t>(host->streams);
    json["decode_tokens_per_s"] = inUnitsOf(PerSecond{1}, host->ceiling);
    json["usd_per_million_tokens"] = inUnitsOf(Dollars{1}, host->perMillionTokens);
    return json;
}

JsonOutput languageModelJson(const ExplainedPlan& plan) {
    const LanguageModel& model = *plan.languageModel();
    JsonOutput json;
    json["name"] = model.name;
    json["parameters"] = static_cast<std::int64_t>(model.parameters);
    json["active_parameters"] = static_cast<std::int64_t>(model.activeParameters);
    json["weight_bits"] = model.bitsPerWeight;
    json["weight_bytes"] = static_cast<std::int64_t>(weightBytes(model).value);
    json["kv_bytes_per_token"] = static_cast<std::int64_t>(cacheBytesPerToken(model).value);
    json["context_tokens"] = plan.contextTokens();
    json["caveats"] = model.caveats;
    json["cpu"] = decodeHostJson(plan, Side::Cpu);
    json["gpu"] = decodeHostJson(plan, Side::Gpu);
    return json;
}

} // namespace

JsonOutput explainJson(const ExplainedPlan& plan, bool languageOnly) {
    const Option* gpu = plan.option(Side::Gpu);
    const DataPath path = gpu && !languageOnly ? dataPathOf(plan.scenario, *gpu) : DataPath{};
    const auto perItem = [&path](Seconds time) {
        return path.input > Bytes{} ? JsonOutput(inMicroseconds(time)) : nullptr;
    };
    JsonOutput language = plan.scenario.languageModel ? languageModelJson(plan) : nullptr;

    JsonOutput json;
    json["ridge_flops_per_byte"] = orNull(gpu ? roofOf(*gpu).ridge() : std::nullopt);
    json["pcie_us_per_item"] = perItem(path.pcieInput);
    json["network_us_per_item"] = perItem(path.network);
    const bool decodes = !language.is_null() && !language["gpu"].is_null();
    json["decode_tokens_per_s"] = decodes ? language["gpu"]["decode_tokens_per_s"] : nullptr;
    for (const Side side : {Side::Cpu, Side::Gpu}) {
        const Option* option = languageOnly ? nullptr : plan.option(side);
        json[std::string(nameOf(side))] = option ? explainedSideJson(plan, *option) : nullptr;
    }
    json["language_model"] = std::move(language);
    return json;
}

} // namespace inferplan

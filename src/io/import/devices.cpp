#include "io/import/devices.h"

#include "core/estimation/curvesource.h"
#include "core/planning/offers.h"
#include "io/table/words.h"

#include <algorithm>

namespace inferplan {
namespace {

bool hasEveryWord(const Words& description, const Words& name) {
    bool anyTelling = false;
    for (const std::string& word : name.list()) {
        if (Words(word).isAny({"nvidia", "tesla", "ge", "force", "geforce", "gpu", "cpu", "r", "processor"}))
            continue;
        if (!description.hasAny({word}))
            return false;
        anyTelling = true;
    }
    return anyTelling;
}

bool hasDevice(const Instance& instance, std::string_view device, const Catalog& catalog) {
    const Instance* named = catalog.instance(device);
    if (instance.gpu)
        return instance.gpuCount >= 1 && instance.gpu->id == (named && named->gpu ? named->gpu->id : device);
    return named ? instance.family == named->family : instance.cpu->id == device;
}

} // namespace

std::optional<std::string> deviceCalled(std::string_view name, const Catalog& catalog) {
    if (const Gpu* gpu = catalog.gpu(name))
        return gpu->id;
    if (const Cpu* cpu = catalog.cpu(name))
        return cpu->id;
    if (const Instance* instance = catalog.instance(name))
        return instance->name;

    const Words words(name);
    std::vector<std::string> fitting;
    for (const auto& gpu : catalog.gpus) {
        if (Words(gpu->name).list() == words.list()) // "NVIDIA T4" is also part of "NVIDIA T4G".
            return gpu->id;
        if (hasEveryWord(Words(gpu->id + " " + gpu->name + " " + gpu->memoryType), words))
            fitting.push_back(gpu->id);
    }
    for (const auto& cpu : catalog.cpus) {
        if (Words(cpu->name).list() == words.list())
            return cpu->id;
        if (hasEveryWord(Words(cpu->name), words))
            fitting.push_back(cpu->id);
    }
    return fitting.size() == 1 ? std::optional(fitting.front()) : std::nullopt;
}

void resolveDeviceNames(ModelProfile& model, const Catalog& catalog) {
    for (Timing& timing : model.timings) {
        if (!deviceOfTiming(timing, catalog))
            timing.device = deviceCalled(timing.device, catalog).value_or(timing.device);
    }
}

Side sideOfDevice(std::string_view device, const Catalog& catalog) {
    if (const Instance* instance = catalog.instance(device))
        return sideOf(*instance);
    return catalog.gpu(device) ? Side::Gpu : Side::Cpu;
}

std::string nameOfDevice(std::string_view device, const Catalog& catalog) {
    if (const Gpu* gpu = catalog.gpu(device))
        return gpu->name;
    const Cpu* cpu = catalog.cpu(device);
    return cpu ? cpu->name : std::string(device);
}

bool planWithTiming(Scenario& scenario, const Timing& timing, const Catalog& catalog) {
    const Side side = sideOfDevice(timing.device, catalog);
    const auto lacksDevice = [&](const Offer& offer) { return !hasDevice(*offer.instance, timing.device, catalog); };
    std::vector<Offer> offers = offersIn(catalog, scenario.market, side);
    std::erase_if(offers, lacksDevice);
    const std::vector<Precision> precisions = precisionsOf(offers);
    if (std::ranges::find(precisions, timing.precision) == precisions.end() || !isDeployable(timing, catalog))
        return false;

    SideChoice& choice = scenario.side(side);
    const std::vector<Offer> pinned = offersIn(catalog, scenario.market, side, choice.instance);
    if (pinned.empty() || std::ranges::any_of(pinned, lacksDevice)) {
        choice.instance = std::ranges::min(offers, {}, &Offer::price).instance->family;
        choice.count.reset();
    }
    choice.precision = timing.precision;
    choice.runtime = timing.runtime;
    return true;
}

} // namespace inferplan

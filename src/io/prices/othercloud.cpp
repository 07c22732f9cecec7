// A SkyPilot table of a cloud that the catalog lacks gives enough to add its types that have a known GPU.
#include "i18n/phrase.h"
#include "io/catalog/applychanges.h"
#include "io/prices/sheetreaders.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace inferplan {
namespace {

/// Returns the GPUs that a row may mean, the slowest first. "A100-80GB" on a "gpu_8x_a100_80gb_sxm4" leaves one.
std::vector<const Gpu*> gpusOfRow(const OtherCloudRow& row, const Catalog& catalog) {
    const std::string chip = asciiLower(row.accelerator.substr(0, row.accelerator.find('-')));
    std::vector<const Gpu*> gpus;
    for (const auto& gpu : catalog.gpus) {
        std::string undashed = gpu->id;
        std::erase(undashed, '-');
        if (gpu->id.substr(0, gpu->id.find('-')) == chip || undashed == chip)
            gpus.push_back(gpu.get());
    }
    const std::string names = asciiLower(row.accelerator + " " + row.type);
    for (const std::string_view hint : {"sxm", "pcie", "nvl", "80gb", "40gb", "32gb", "16gb"}) {
        const auto lacksHint = [hint](const Gpu* gpu) { return !mentions(asciiLower(gpu->name), hint); };
        if (mentions(names, hint) && !std::ranges::all_of(gpus, lacksHint))
            std::erase_if(gpus, lacksHint);
    }
    std::ranges::stable_sort(gpus, {}, [](const Gpu* gpu) { return std::pair(gpu->bandwidth, gpu->memory); });
    return gpus;
}

} // namespace

std::string cloudNamedByFile(std::string_view origin) {
    const std::filesystem::path path(origin);
    for (const std::filesystem::path& part : {path.stem(), path.parent_path().filename()}) {
        const Words words(part.string());
        for (const std::string& word : words.list()) {
            if (word.size() > 1 && isAsciiLetter(word.front()) && isUsableName(word) &&
                !Words(word).isAny({"sky", "pilot", "skypilot", "vms", "catalog", "prices", "downloads", "tmp", "own"}))
                return word;
        }
    }
    return "other";
}

std::optional<DescribedMachine> machineOfOtherCloud(const OtherCloudRow& row, const std::string& cloud,
                                                    const Catalog& catalog) {
    constexpr std::string_view assumedCpu = "aws-xeon-8175m";
    const std::vector<const Gpu*> gpus = gpusOfRow(row, catalog);
    const bool isFreeName = isUsableName(row.type) && catalog.gpu(row.type) == nullptr &&
                            catalog.cpu(row.type) == nullptr &&
                            entryWith(catalog.instances, &Instance::family, row.type) == nullptr;
    const bool hasSizes = row.gpus >= 0.01 && row.gpus <= 256 && row.vcpus >= 1 && row.vcpus <= 4096 &&
                          row.memoryGib >= 0.1 && row.memoryGib <= 1e6;
    if (gpus.empty() || !isFreeName || !hasSizes)
        return std::nullopt;
    return DescribedMachine{{.name = row.type,
                             .provider = cloud,
                             .cpu = std::string(assumedCpu),
                             .gpu = gpus.front()->id,
                             .figures = {{"gpu_count", row.gpus},
                                         {"vcpus", std::floor(row.vcpus)},
                                         {"threads_per_core", row.vcpus >= 2 ? 2.0 : 1.0},
                                         {"memory_gib", row.memoryGib},
                                         {"network_gbps", otherCloudGigabits}}},
                            gpus.size() > 1 ? phrase("its GPU is a guess: {}", gpus.front()->name) : ""};
}

} // namespace inferplan

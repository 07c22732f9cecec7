// The output of `aws ec2 describe-instance-types`. It has no prices, and does not name the CPU.
#include "i18n/phrase.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/catalogedits.h"
#include "io/catalog/figures.h"
#include "io/json/reader.h"
#include "io/prices/sheetreaders.h"

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

constexpr std::string_view awsProvider = "aws";

/// The limit of the whole instance, from "400 Gigabit", "Up to 25 Gigabit" or "4x 100 Gigabit".
std::optional<double> gigabitsIn(std::string_view performance) {
    if (!mentions(performance, "Gigabit"))
        return std::nullopt;
    const auto first = leadingNumber(textAfter(performance, "Up to").value_or(performance));
    const auto each = leadingNumber(textAfter(performance, "x").value_or("1"));
    return first && each ? std::optional(*first * *each) : std::nullopt;
}

/// The cards of a large type add up to more than the instance may use.
/// Their rates also count the fabric between GPUs, which requests do not use, so the catalog's own figure stands.
void readNetwork(JsonValue network, Instance& instance) {
    if (network.itemsAt("NetworkCards").size() > 1 && instance.networkBaseline > BytesPerSecond{})
        return;
    double baseline = 0;
    double burst = 0;
    for (const JsonValue card : network.itemsAt("NetworkCards")) {
        for (const auto& [key, sum] :
             {std::pair("BaselineBandwidthInGbps", &baseline), std::pair("PeakBandwidthInGbps", &burst)}) {
            if (const auto figure = card.find(key))
                *sum += figure->number(0, 1e5);
        }
    }
    const auto performance = network.find("NetworkPerformance");
    const double limit = (performance ? gigabitsIn(performance->text()) : std::nullopt).value_or(burst);
    if (baseline > 0) {
        instance.networkBaseline = gigabitsPerSecond(std::min(baseline, limit));
        instance.networkBurst = gigabitsPerSecond(std::min(burst, limit));
    }
}

/// Of the GPUs of that name, the one nearest in memory; AWS reports what is usable, a little less than the nominal.
std::shared_ptr<const Gpu> gpuCalled(const std::string& name, Bytes memory, const Catalog& catalog) {
    std::shared_ptr<const Gpu> best;
    double minError = 0.15;
    for (const auto& gpu : catalog.gpus) {
        const double error = std::abs(memory / gpu->memory - 1);
        if (mentions(asciiLower(gpu->name) + ' ', ' ' + asciiLower(name) + ' ') && error < minError) {
            best = gpu;
            minError = error;
        }
    }
    return best;
}

/// Returns whether the catalog has the GPU.
bool readGpus(JsonValue gpu, const Catalog& catalog, Instance& instance) {
    const auto partition = gpu.find("GpuPartitionSize");
    const double share = partition ? partition->number(0.01, 1) : 1;
    const Bytes memory = gibibytes(gpu.at("MemoryInfo").at("SizeInMiB").number(1, 1e7) / 1024) / share;
    instance.gpuCount = share < 1 ? share : gpu.at("Count").integer(1, 256);
    if (!instance.gpu)
        instance.gpu = gpuCalled(gpu.at("Name").text(), memory, catalog);
    return instance.gpu != nullptr;
}

/// The file names only the CPU's maker, so this guesses from the generation in the family's name, such as the 5 of m5d.
/// It takes the oldest CPU that the generation may have, since a newer one would promise instructions that it lacks.
std::shared_ptr<const Cpu> cpuLike(JsonValue processor, std::string_view family, const Catalog& catalog) {
    constexpr struct {
        std::string_view maker;
        char generation;
        std::string_view cpu;
    } newestFirst[] = {
        {"Intel", '8', "aws-xeon-6975p-c"}, {"Intel", '7', "aws-xeon-8488c"},     {"Intel", '6', "aws-xeon-8375c"},
        {"Intel", '5', "aws-xeon-8175m"},   {"Intel", '1', "aws-xeon-e5-2686v4"}, {"AMD", '7', "aws-epyc-9r14"},
        {"AMD", '6', "aws-epyc-7r13"},      {"AMD", '4', "aws-epyc-7r32"},        {"AWS", '8', "aws-graviton4"},
        {"AWS", '7', "aws-graviton3"},      {"AWS", '2', "aws-graviton2"}};
    constexpr double maxClockRatio = 1.2; // Older types list their base clock, and the catalog the one under load.
    const auto maker = processor.find("Manufacturer");
    const auto clock = processor.find("SustainedClockSpeedInGhz");
    const std::size_t digit = family.find_first_of("123456789");
    if (!maker || !clock || digit == std::string_view::npos)
        return nullptr;
    const auto* guess = std::ranges::find_if(
        newestFirst, [&](const auto& row) { return row.maker == maker->text() && row.generation <= family[digit]; });
    if (guess == std::end(newestFirst))
        return nullptr;
    const auto cpu = std::ranges::find(catalog.cpus, guess->cpu, &Cpu::id);
    return cpu != catalog.cpus.end() && (*cpu)->clock <= gigahertz(clock->number(0, 100)) * maxClockRatio ? *cpu
                                                                                                          : nullptr;
}

/// The type itself, or else one of its family for the chips and the PCIe link, which the file does not give.
Instance startingPoint(const std::string& name, const Catalog& catalog) {
    if (const Instance* known = catalog.instance(name))
        return *known;
    Instance instance{.provider = std::string(awsProvider), .name = name, .family = name.substr(0, name.find('.'))};
    for (const Instance& kin : catalog.instances) {
        if (kin.provider == awsProvider && kin.family == instance.family) {
            instance.cpu = kin.cpu;
            instance.gpu = kin.gpu;
            instance.pcieLanes = kin.pcieLanes;
        }
    }
    return instance;
}

/// Returns why the type cannot be planned with, or nothing when it can.
std::string readHardware(JsonValue type, const Catalog& catalog, Instance& instance, std::string& doubt) {
    if (type.find("InferenceAcceleratorInfo") || type.find("NeuronInfo") || type.find("FpgaInfo") ||
        type.find("MediaAcceleratorInfo"))
        return phrase("an accelerator that is not a GPU");
    if (const auto burstable = type.find("BurstablePerformanceSupported"); burstable && burstable->boolean())
        return phrase("burstable, so its vCPUs cannot stay busy");
    if (instance.family.ends_with("-flex"))
        return phrase("a flex type, which is promised only part of its vCPUs' speed");
    const JsonValue vcpus = type.at("VCpuInfo");
    instance.vcpus = vcpus.at("DefaultVCpus").integer(1, 4096);
    if (const auto threads = vcpus.find("DefaultThreadsPerCore"))
        instance.threadsPerCore = threads->integer(1, std::min(8, instance.vcpus));
    instance.memory = gibibytes(type.at("MemoryInfo").at("SizeInMiB").number(128, 1e9) / 1024);
    readNetwork(type.at("NetworkInfo"), instance);
    if (instance.networkBaseline < gigabitsPerSecond(0.001) || instance.networkBurst > gigabitsPerSecond(1e5))
        return phrase("no sustained network rate is given");

    const auto gpuInfo = type.find("GpuInfo");
    const std::vector<JsonValue> gpus = gpuInfo ? gpuInfo->itemsAt("Gpus") : std::vector<JsonValue>();
    if (gpus.empty()) {
        instance.gpu = nullptr;
        instance.gpuCount = 0;
    } else if (!readGpus(gpus.front(), catalog, instance)) {
        return phrase("its GPU is not in the catalog; add that first");
    }
    if (!instance.cpu) {
        instance.cpu = cpuLike(type.at("ProcessorInfo"), instance.family, catalog);
        doubt = phrase("its CPU is a guess from the maker and the generation");
    }
    return instance.cpu ? "" : phrase("no CPU of the catalog is like its own");
}

} // namespace

PriceSheet readAwsInstanceTypes(const Source& source, const Catalog& catalog) {
    const JsonDocument document(source.text, source.origin);
    const JsonValue root = document.root();
    std::vector<JsonValue> types{root};
    if (root.type() == JsonType::List) // As with --query InstanceTypes.
        types = root.items();
    else if (!root.find("InstanceType"))
        types = root.at("InstanceTypes").items();
    if (types.size() > limits::maxOwnMachines)
        source.refuse(phrase("It describes more than {} types. Keep those that you use.", limits::maxOwnMachines));

    PriceSheet sheet{.kind = SheetKind::AwsTypes,
                     .notes = {phrase("The file has no prices. A new type is planned with once it has one.")}};
    for (const JsonValue type : types) {
        Instance instance = startingPoint(type.at("InstanceType").text(), catalog);
        if (!isUsableName(instance.name) || !isUsableName(instance.family) || instance.provider != awsProvider)
            type.at("InstanceType").fail(phrase("This is not the name of an AWS type, such as c6i.xlarge."));
        std::string doubt;
        if (const std::string obstacle = readHardware(type, catalog, instance, doubt); obstacle.empty())
            sheet.machines.push_back({machineLike(instance), doubt});
        else
            sheet.skipped[obstacle].insert(instance.name);
    }
    return sheet;
}

} // namespace inferplan

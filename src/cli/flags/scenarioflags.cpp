#include "cli/flags/scenarioflags.h"

#include "cli/catalog/machineflags.h"
#include "cli/flags/photoflags.h"
#include "cli/flags/queueflags.h"
#include "cli/flags/replayflags.h"
#include "cli/import/remedies.h"
#include "core/planning/edits.h"
#include "core/text/inputerror.h"
#include "core/text/text.h"
#include "io/benchmarks/fields.h"
#include "io/builtin/builtin.h"
#include "io/catalog/carry.h"
#include "io/scenario/checks.h"
#include "io/scenario/scenariofile.h"
#include "present/format.h"
#include "present/prices/pricetext.h"

#include <algorithm>

namespace inferplan {
namespace {

std::vector<std::string_view> idsOf(const std::vector<BuiltinEntry>& entries) {
    std::vector<std::string_view> ids(entries.size());
    std::ranges::transform(entries, ids.begin(), &BuiltinEntry::id);
    return ids;
}

std::vector<Flag> fleetTrafficFlags() {
    const std::string group = phrase("Traffic");
    return {
        {"--average-rate", "N", phrase("Requests per second on average; otherwise it scales with the peak"), group},
        {"--decode-ms", "MS", phrase("One vCPU's time to decode a camera frame"), group},
        {"--balancing", choicesOf<Balancing>(), phrase("How requests are split between machines"), group},
    };
}

std::vector<Flag> targetFlags() {
    const std::string group = phrase("Target");
    return {
        {"--latency-ms", "MS", phrase("The latency to stay within"), group},
        {"--percentile", "P", phrase("The percentile that it applies to, such as 99 or 99.9"), group},
        {"--spare", "N", phrase("Machines of each tier that may be lost at the peak"), group},
        {"--cpu-limit", "SHARE", phrase("The most that CPUs may be busy, such as 0.6"), group},
    };
}

std::vector<Flag> preprocessingFlags() {
    const std::string group = phrase("Preprocessing");
    return {
        {"--preprocess-ms", "MS", phrase("One vCPU's time to prepare an item"), group},
        {"--photo-size", "WxH", phrase("Estimate that time from a JPEG photo's size, such as 4032x3024"), group},
        {"--scaled-decode", "", phrase("With --photo-size: the decoder shrinks the photo as it reads"), group},
        {"--preprocess-on", choicesOf<Placement>(), phrase("Where a GPU fleet prepares its inputs"), group},
        {"--gateway", "NAME|FAMILY|any", phrase("The gateways' type"), group},
        {"--gateway-count", "N|any", phrase("A fixed number of gateways, spares included"), group},
        {"--tensor", choicesOf<TensorType>(), phrase("The type in which prepared inputs travel"), group},
    };
}

Scenario openedScenario(const std::string& path, const Arguments& arguments, Console& console) {
    Scenario scenario = unpackedScenario(loadScenario(path, commandCatalog()), commandUserChanges(), builtinCatalog());
    if (arguments.has("--my-catalog"))
        scenario.carried = {};
    useCatalogOf(scenario);
    if (scenario.carried.changes) {
        const std::string summary = changesSummary(*scenario.carried.changes, commandCatalog());
        console.tell(phrase("The scenario brings its own catalog: {}. --my-catalog plans with yours instead.",
                            summary.empty() ? phrase("list prices") : summary));
    }
    return scenario;
}

Scenario startingScenario(const Arguments& arguments, Console& console) {
    arguments.refuseBoth("SCENARIO", "--example");
    if (const auto path = arguments.text("SCENARIO"))
        return openedScenario(*path, arguments, console);
    if (const auto id = arguments.text("--example")) {
        const std::vector<BuiltinEntry> examples = exampleScenarios();
        return exampleScenario(examples[indexIn("--example", *id, idsOf(examples))].id).value();
    }
    return referenceScenario();
}

void applyTrafficFlags(const Arguments& arguments, Scenario& scenario) {
    Traffic& traffic = scenario.traffic;
    applyArrivalFlags(arguments, traffic.pattern);
    if (const auto peak = rateFrom(arguments, traffic.pattern))
        setPeakRate(scenario, *peak);
    if (arguments.has("--cameras")) // Cameras never rest.
        traffic.average = traffic.peak;
    if (const auto average = arguments.rate("--average-rate")) {
        if (*average > traffic.peak) {
            throw InputError(phrase("--average-rate {} is above the peak of {}. Raise the peak with --rate.",
                                    formatNumber(average->value, 6), formatRate(traffic.peak)));
        }
        traffic.average = *average;
    }
    traffic.decodeTime = arguments.timeInMs("--decode-ms", {}, limits::maxTime).value_or(traffic.decodeTime);
    if (arguments.has("--decode-ms") && traffic.pattern.shape != Shape::Cameras)
        throw InputError(phrase("--decode-ms applies to cameras. Add --cameras, or count it in --preprocess-ms."));
    traffic.balancing = arguments.choice<Balancing>("--balancing").value_or(traffic.balancing);
}

/// Takes "99", "p99" and "0.99", which cannot be mistaken for one another.
double percentileIn(std::string_view value) {
    if (value.starts_with("0."))
        return numberIn("--percentile", value, limits::minPercentile, limits::maxPercentile);
    if (value.starts_with('p') || value.starts_with('P'))
        value.remove_prefix(1);
    constexpr double rounding = 1e-9;
    const double percent =
        numberIn("--percentile", value, limits::minPercentile * 100, limits::maxPercentile * 100 + rounding);
    return std::min(percent / 100, limits::maxPercentile);
}

void applyTargetFlags(const Arguments& arguments, Target& target) {
    target.latency = arguments.timeInMs("--latency-ms", limits::minTime, limits::maxTime).value_or(target.latency);
    if (const auto percentile = arguments.text("--percentile"))
        target.percentile = percentileIn(*percentile);
    target.spares = arguments.whole("--spare", 0, limits::maxSpares).value_or(target.spares);
    target.cpuLimit = arguments.share("--cpu-limit", 0.01, 1).value_or(target.cpuLimit);
}

void applyPreprocessingFlags(const Arguments& arguments, Scenario& scenario) {
    Preprocessing& preprocessing = scenario.preprocessing;
    preprocessing.time = arguments.timeInMs("--preprocess-ms", {}, limits::maxTime).value_or(preprocessing.time);
    preprocessing.time = photoPreparationFrom(arguments).value_or(preprocessing.time);
    preprocessing.tensor = arguments.choice<TensorType>("--tensor").value_or(preprocessing.tensor);
    auto placement = arguments.choice<Placement>("--preprocess-on");
    if (arguments.has("--gateway") || arguments.has("--gateway-count")) {
        if (placement == Placement::SameMachine)
            throw InputError(phrase("--preprocess-on same uses no gateways, so leave out the gateway flags."));
        placement = placement.value_or(Placement::Gateway);
    }
    if (placement) {
        preprocessing.placement = *placement;
        scenario.search.keepPreprocessing = true;
    }
}

} // namespace

std::vector<Flag> withScenarioFlags(std::vector<Flag> own) {
    const std::string group = phrase("Scenario");
    const std::vector<Flag> general = {
        {"SCENARIO", "", phrase("A scenario file; without one, the reference photo service")},
        {"--example", "ID", phrase("Start from an example; catalog --examples lists them"), group},
        {"--model", "ID|FILE", phrase("A built-in model (catalog --models), a profile or a model file"), group},
        shapeFlag(group),
        {"--name", "TEXT", phrase("The scenario's name, which titles its report"), group},
        {"--my-catalog", "", phrase("Use your prices and machines, not those that the scenario carries"), group},
        {"--save", "FILE", phrase("Write the scenario, with these flags applied"), group},
    };
    for (const auto& flags : {general, arrivalFlags(), fleetTrafficFlags(), recordingFlags(), targetFlags(),
                              batchingFlags(), preprocessingFlags(), machineFlags()})
        own.insert(own.end(), flags.begin(), flags.end());
    return own;
}

Scenario scenarioFrom(const Arguments& arguments, Console& console, const std::optional<LanguageModel>& language) {
    Scenario scenario = startingScenario(arguments, console);
    if (language)
        scenario.languageModel = language;
    else if (const auto model = arguments.text("--model"))
        setModel(scenario, modelNamed(*model, arguments, console));
    scenario.name = arguments.text("--name").value_or(scenario.name);
    applyRecordingFlags(arguments, scenario, console);
    applyTrafficFlags(arguments, scenario);
    applyReplayFlags(arguments, scenario.replay);
    applyDeploymentFlags(arguments, scenario.deployment);
    applyTargetFlags(arguments, scenario.target);
    // Before the flags below, which pin again what "--instance any" opens.
    applyMachineFlags(arguments, scenario, commandCatalog(), console);
    applyPreprocessingFlags(arguments, scenario);
    applyBatchingFlags(arguments, scenario.batching);
    if (arguments.has("--max-batch") || arguments.has("--max-delay-ms")) {
        scenario.batching.automatic = false;
        scenario.search.keepBatching = true;
    }
    checkScenario(scenario, commandCatalog());
    if (const auto path = arguments.text("--save"))
        saveScenario(packedScenario(scenario, commandUserChanges(), builtinCatalog()), *path);
    return scenario;
}

ModelProfile modelNamed(const std::string& name, const Arguments& arguments, Console& console) {
    if (auto builtin = builtinModel(name))
        return std::move(*builtin);
    std::error_code ignored;
    if (name.find_first_of("./") != std::string::npos || std::filesystem::exists(name, ignored)) {
        ModelImport model = importModel(name, commandCatalog(), {.shape = inputShapeFrom(arguments)});
        for (const std::string& note : model.measured.notes)
            console.tell(note);
        return std::move(model.profile);
    }
    const std::vector<BuiltinEntry> models = builtinModels();
    return builtinModel(models[indexIn("--model", name, idsOf(models))].id).value();
}

std::vector<int> inputShapeFrom(const Arguments& arguments) {
    const std::optional<std::string> text = arguments.text("--shape");
    std::vector<int> shape = text ? shapeIn(*text) : std::vector<int>();
    if (text && shape.empty())
        throw InputError(phrase("--shape needs sizes such as 3x224x224, not \"{}\".", *text));
    return shape;
}

Flag shapeFlag(const std::string& group) {
    return {"--shape", "3x224x224|TOKENS", phrase("The shape of the model's input, or an encoder's sequence length"),
            group};
}

} // namespace inferplan

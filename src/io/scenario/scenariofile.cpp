#include "io/scenario/scenariofile.h"

#include "core/text/suggestion.h"
#include "core/text/text.h"
#include "io/builtin/builtin.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/changesjson.h"
#include "io/files/files.h"
#include "io/import/devices.h"
#include "io/llm/languagemodeljson.h"
#include "io/profile/profilejson.h"
#include "io/scenario/checks.h"
#include "io/scenario/replayjson.h"

#include <algorithm>

namespace inferplan {
namespace {

constexpr int scenarioFormatVersion = 1;

ModelProfile readScenarioModel(JsonValue model) {
    if (model.type() != JsonType::Text)
        return readProfileObject(model);
    const std::string id = model.text();
    if (auto builtin = builtinModel(id))
        return std::move(*builtin);
    std::vector<std::string> ids;
    std::ranges::transform(builtinModels(), std::back_inserter(ids), &BuiltinEntry::id);
    model.fail(phrase("{} is not a built-in model. {} For your own, put its whole profile here.", inQuotes(id),
                      suggestion(id, ids)));
}

/// Reads a name of the catalog, or `anyChoice` in any letter case.
void readChoice(JsonValue object, std::string_view key, std::string& name) {
    object.read(key, name);
    if (equalsIgnoringCase(name, anyChoice))
        name = anyChoice;
}

void readSection(JsonValue object, Traffic& traffic) {
    object.allowFields({"peak_per_s", "average_per_s", "shape", "balancing", "burst_period_ms", "burst_share",
                        "camera_fps", "cameras_in_step", "decode_ms", "gaps_s"});
    traffic.peak = object.at("peak_per_s").as<PerSecond>();
    traffic.average = traffic.peak;
    object.read("average_per_s", traffic.average);
    object.read("balancing", traffic.balancing);
    object.read("decode_ms", traffic.decodeTime);
    ArrivalPattern& pattern = traffic.pattern;
    object.read("shape", pattern.shape);
    object.read("burst_period_ms", pattern.burstPeriod);
    object.read("burst_share", pattern.burstShare);
    object.read("camera_fps", pattern.cameraFps);
    object.read("cameras_in_step", pattern.camerasInStep);
    if (const auto list = object.find("gaps_s")) {
        std::vector<float> gaps;
        std::ranges::transform(list->items(), std::back_inserter(gaps), [](JsonValue gap) {
            return static_cast<float>(gap.number(0, limits::maxRecordedGap.value));
        });
        pattern.gaps.seconds = std::make_shared<const std::vector<float>>(std::move(gaps));
    }
}

JsonBuilder sectionObject(const Traffic& traffic) {
    const ArrivalPattern& pattern = traffic.pattern;
    const ArrivalPattern usual;
    auto object = JsonBuilder::object();
    object.set("peak_per_s", traffic.peak)
        .set("average_per_s", traffic.average)
        .set("shape", pattern.shape)
        .set("balancing", traffic.balancing);
    // The settings of a shape that is not in use are kept, but only where they say something.
    if (pattern.shape == Shape::Bursts || pattern.burstPeriod != usual.burstPeriod ||
        pattern.burstShare != usual.burstShare)
        object.set("burst_period_ms", pattern.burstPeriod).set("burst_share", pattern.burstShare);
    if (pattern.shape == Shape::Cameras || pattern.cameraFps != usual.cameraFps || pattern.camerasInStep)
        object.set("camera_fps", pattern.cameraFps).set("cameras_in_step", pattern.camerasInStep);
    object.setUnless("decode_ms", traffic.decodeTime);
    if (pattern.gaps.seconds)
        object.set("gaps_s", *pattern.gaps.seconds);
    return object;
}

void readSection(JsonValue object, Batching& batching) {
    object.allowFields({"max_batch", "max_delay_ms", "automatic", "queue_limit", "jitter"});
    object.read("max_batch", batching.maxBatch);
    object.read("max_delay_ms", batching.maxDelay);
    object.read("automatic", batching.automatic);
    object.read("queue_limit", batching.queueLimit);
    object.read("jitter", batching.jitter);
}

JsonBuilder sectionObject(const Batching& batching) {
    return JsonBuilder::object()
        .set("max_batch", batching.maxBatch)
        .set("max_delay_ms", batching.maxDelay)
        .setUnless("automatic", batching.automatic)
        .setUnless("queue_limit", batching.queueLimit)
        .setUnless("jitter", batching.jitter);
}

void readSection(JsonValue object, Target& target) {
    object.allowFields({"latency_ms", "percentile", "spares", "cpu_limit"});
    object.read("latency_ms", target.latency);
    if (const auto percentile = object.find("percentile"))
        target.percentile = percentile->percentAsShare();
    object.read("spares", target.spares);
    object.read("cpu_limit", target.cpuLimit);
}

JsonBuilder sectionObject(const Target& target) {
    return JsonBuilder::object()
        .set("latency_ms", target.latency)
        .set("percentile", JsonBuilder::percent(target.percentile))
        .set("spares", target.spares)
        .set("cpu_limit", target.cpuLimit);
}

void readSection(JsonValue object, Preprocessing& preprocessing) {
    object.allowFields({"time_ms", "on", "gateway", "tensor"});
    object.read("time_ms", preprocessing.time);
    object.read("on", preprocessing.placement);
    readChoice(object, "gateway", preprocessing.gateway);
    object.read("tensor", preprocessing.tensor);
}

JsonBuilder sectionObject(const Preprocessing& preprocessing) {
    return JsonBuilder::object()
        .set("time_ms", preprocessing.time)
        .set("on", preprocessing.placement)
        .set("gateway", preprocessing.gateway)
        .set("tensor", preprocessing.tensor);
}

void readMarket(JsonValue object, Market& market, const Catalog& catalog) {
    object.allowFields({"provider", "region", "pricing"});
    readChoice(object, "provider", market.provider);
    if (const Provider* provider = catalog.provider(market.provider))
        market.region = provider->regions.front();
    object.read("region", market.region);
    object.read("pricing", market.pricing);
}

JsonBuilder sectionObject(const Market& market) {
    return JsonBuilder::object()
        .set("provider", market.provider)
        .set("region", market.region)
        .set("pricing", market.pricing);
}

void readSection(JsonValue object, SideChoice& choice) {
    object.allowFields({"instance", "precision", "runtime", "count", "gateway_count"});
    readChoice(object, "instance", choice.instance);
    object.read("precision", choice.precision);
    object.read("runtime", choice.runtime);
    object.read("count", choice.count);
    object.read("gateway_count", choice.gatewayCount);
}

JsonBuilder sectionObject(const SideChoice& choice) {
    return JsonBuilder::object()
        .set("instance", choice.instance)
        .setUnless("precision", choice.precision)
        .setUnless("runtime", choice.runtime)
        .setUnless("count", choice.count)
        .setUnless("gateway_count", choice.gatewayCount);
}

void readSection(JsonValue object, SearchScope& search) {
    object.allowFields({"instance", "precisions", "count", "keep_batching", "keep_preprocessing"});
    readChoice(object, "instance", search.instance);
    object.read("precisions", search.precisions);
    object.read("count", search.count);
    object.read("keep_batching", search.keepBatching);
    object.read("keep_preprocessing", search.keepPreprocessing);
}

JsonBuilder sectionObject(const SearchScope& search) {
    return JsonBuilder::object()
        .set("instance", search.instance)
        .setUnless("precisions", search.precisions, SearchScope{}.precisions)
        .setUnless("count", search.count)
        .setUnless("keep_batching", search.keepBatching)
        .setUnless("keep_preprocessing", search.keepPreprocessing);
}

Scenario readScenarioObject(JsonValue root, const Catalog& catalog) {
    if (root.find("flops_per_item") || root.find("timings"))
        root.fail(phrase("This is a model profile, not a scenario. Load it as a model."));
    root.allowFields({"format_version", "name", "model", "traffic", "batching", "target", "preprocessing", "market",
                      "cpu", "gpu", "search", "replay", "deployment", "language_model", "user_catalog"});
    const auto readIfGiven = [root](std::string_view key, auto& section) {
        if (const auto object = root.find(key))
            readSection(*object, section);
    };
    Scenario scenario{.model = readScenarioModel(root.at("model"))};
    resolveDeviceNames(scenario.model, catalog);
    scenario.preprocessing.time = scenario.model.preprocessTime.value_or(Seconds{});
    root.read("name", scenario.name);
    readSection(root.at("traffic"), scenario.traffic);
    readIfGiven("batching", scenario.batching);
    readIfGiven("target", scenario.target);
    readIfGiven("preprocessing", scenario.preprocessing);
    readIfGiven("cpu", scenario.cpu);
    readIfGiven("gpu", scenario.gpu);
    readIfGiven("search", scenario.search);
    readIfGiven("language_model", scenario.languageModel);
    if (const auto market = root.find("market"))
        readMarket(*market, scenario.market, catalog);
    if (const auto replay = root.find("replay"))
        scenario.replay = readReplayObject(*replay, scenario.traffic);
    if (const auto deployment = root.find("deployment"))
        scenario.deployment = readDeploymentObject(*deployment);
    return scenario;
}

} // namespace

Scenario parseScenario(std::string_view text, std::string_view origin, const Catalog& catalog) {
    return readScenario(JsonDocument(text, origin), catalog);
}

Scenario readScenario(const JsonDocument& document, const Catalog& catalog) {
    const JsonValue root = document.root();
    root.checkFormatVersion(scenarioFormatVersion);
    CarriedCatalog carried;
    std::optional<Catalog> brought;
    if (const auto object = root.find("user_catalog")) {
        carried.changes = std::make_shared<const CatalogChanges>(readChangesObject(*object));
        brought = applyChanges(builtinCatalog(), *carried.changes);
    }
    Scenario scenario = readScenarioObject(root, brought ? *brought : catalog);
    scenario.carried = std::move(carried);
    try {
        checkScenario(scenario, brought ? *brought : catalog);
    } catch (const FieldError& error) {
        throw error.in(document.origin());
    }
    return scenario;
}

std::string scenarioToJson(const Scenario& scenario) {
    auto root = JsonBuilder::object();
    root.set("format_version", scenarioFormatVersion)
        .set("name", scenario.name)
        .set("model", isBuiltin(scenario.model) ? JsonBuilder(scenario.model.id) : profileObject(scenario.model))
        .set("traffic", sectionObject(scenario.traffic))
        .set("batching", sectionObject(scenario.batching))
        .set("target", sectionObject(scenario.target))
        .set("preprocessing", sectionObject(scenario.preprocessing))
        .set("market", sectionObject(scenario.market))
        .set("cpu", sectionObject(scenario.cpu))
        .set("gpu", sectionObject(scenario.gpu))
        .set("search", sectionObject(scenario.search))
        .set("replay", replayObject(scenario.replay, scenario.traffic));
    if (scenario.deployment != DeploymentSettings{})
        root.set("deployment", deploymentObject(scenario.deployment));
    if (scenario.languageModel)
        root.set("language_model", sectionObject(*scenario.languageModel));
    if (scenario.carried.changes)
        root.set("user_catalog", changesObject(*scenario.carried.changes));
    return root.text();
}

Scenario loadScenario(const std::filesystem::path& path, const Catalog& catalog) {
    return parseScenario(readFile(path, limits::maxFileSize), path.string(), catalog);
}

void saveScenario(const Scenario& scenario, const std::filesystem::path& path) {
    writeFileAtomically(path, scenarioToJson(scenario));
}

} // namespace inferplan

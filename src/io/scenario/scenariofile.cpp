#include "io/scenario/scenariofile.h"

#include "i18n/phrase.h"
#include "i18n/suggestion.h"
#include "io/builtin/builtin.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/changesjson.h"
#include "io/files/files.h"
#include "io/import/devices.h"
#include "io/llm/languagemodeljson.h"
#include "io/profile/profilefile.h"
#include "io/scenario/checks.h"
#include "io/scenario/replayjson.h"

#include "core/scenario/currencyedits.h"
#include "core/units/currencysign.h"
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

RecordedGaps readGaps(JsonValue list) {
    std::vector<float> gaps;
    std::ranges::transform(list.items(), std::back_inserter(gaps), [](JsonValue gap) {
        return static_cast<float>(gap.number(0, limits::maxRecordedGap.value));
    });
    return {std::make_shared<const std::vector<float>>(std::move(gaps))};
}

/// Accepts `anyChoice` in any letter case, and takes the provider's own default for a region that is left out.
void completeCatalogNames(JsonValue root, Scenario& scenario, const Catalog& catalog) {
    for (std::string* name : {&scenario.market.provider, &scenario.cpu.instance, &scenario.gpu.instance,
                              &scenario.search.instance, &scenario.preprocessing.gateway}) {
        if (equalsIgnoringCase(*name, anyChoice))
            *name = anyChoice;
    }
    const auto market = root.find("market");
    if (market)
        market->read("regions", scenario.market.regions);
    if (!scenario.market.regions.empty())
        scenario.market.provider = anyChoice;
    const Provider* provider = catalog.provider(scenario.market.provider);
    if (market && !market->find("region") && provider != nullptr)
        scenario.market.region = provider->regions.front();
}

void completeCurrency(JsonValue object, Currency& currency) {
    const std::optional<std::string> code = currencyCodeIn(currency.code);
    currency.code = code.value_or(currency.code);
    if (code && !isDollar(currency) && !object.find("per_dollar"))
        object.fail(phrase("{0} needs your exchange rate. Add \"per_dollar\": what one US dollar is in {0}.", *code));
}

Scenario readScenarioObject(JsonValue root, const Catalog& catalog) {
    if (root.find("flops_per_item") || root.find("timings"))
        root.fail(phrase("This is a model profile, not a scenario. Load it as a model."));
    Scenario scenario;
    readPlainFields(root, scenario);
    scenario.model = readScenarioModel(root.at("model"));
    resolveDeviceNames(scenario.model, catalog);
    static_cast<void>(root.at("traffic").at("peak_per_s")); // It has no default.
    if (const auto section = root.find("preprocessing"); !section || !section->find("time_ms"))
        scenario.preprocessing.time = scenario.model.preprocessTime.value_or(Seconds{});
    completeCatalogNames(root, scenario, catalog);
    if (const auto currency = root.find("currency"))
        completeCurrency(*currency, scenario.currency);
    if (const auto gaps = root.at("traffic").find("gaps_s"))
        scenario.traffic.pattern.gaps = readGaps(*gaps);
    if (const auto search = root.find("search"))
        search->read("precisions", scenario.search.precisions);
    if (const auto model = root.find("language_model"))
        readSection(*model, scenario.languageModel);
    if (const auto replay = root.find("replay"))
        readReplayParts(*replay, scenario);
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
    StructuredParts parts = replayParts(scenario);
    parts["format_version"] = scenarioFormatVersion;
    parts["model"] = isBuiltin(scenario.model) ? JsonBuilder(scenario.model.id) : profileObject(scenario.model);
    if (const auto& gaps = scenario.traffic.pattern.gaps.seconds)
        parts["traffic.gaps_s"] = *gaps;
    if (!scenario.market.regions.empty())
        parts["market.regions"] = scenario.market.regions;
    if (scenario.search.precisions != SearchScope{}.precisions)
        parts["search.precisions"] = scenario.search.precisions;
    if (scenario.languageModel)
        parts["language_model"] = sectionObject(*scenario.languageModel);
    if (scenario.carried.changes)
        parts["user_catalog"] = changesObject(*scenario.carried.changes);
    return scenarioObject(scenario, parts).text();
}

Scenario loadScenario(const std::filesystem::path& path, const Catalog& catalog) {
    return parseScenario(readFile(path, limits::maxFileSize), path.string(), catalog);
}

void saveScenario(const Scenario& scenario, const std::filesystem::path& path) {
    writeFileAtomically(path, scenarioToJson(scenario));
}

} // namespace inferplan

#include "io/builtin/builtin.h"

#include "io/catalog/catalogfile.h"
#include "io/json/reader.h"
#include "io/profile/profilefile.h"
#include "io/scenario/scenariofile.h"

#include <QDir>
#include <QResource>

#include <algorithm>
#include <map>
#include <mutex>

namespace inferplan {
namespace {

constexpr std::string_view referenceExample = "photo-service";

/// The files of a folder of data/, in order, as paths such as "models/resnet50.json".
std::vector<std::string> embeddedIn(const std::string& folder) {
    std::vector<std::string> paths;
    for (const QString& name : QDir(QString::fromStdString(":/data/" + folder)).entryList(QDir::Files, QDir::Name))
        paths.push_back(folder + name.toStdString());
    return paths;
}

std::string embeddedId(const std::string& path) {
    return std::filesystem::path(path).stem().string();
}

std::optional<std::string> findEmbedded(const std::string& folder, std::string_view id) {
    for (const std::string& path : embeddedIn(folder)) {
        if (equalsIgnoringCase(embeddedId(path), id))
            return path;
    }
    return std::nullopt;
}

std::vector<BuiltinEntry> entriesIn(const std::string& folder) {
    std::vector<BuiltinEntry> entries;
    for (const std::string& path : embeddedIn(folder)) {
        const JsonDocument document(embeddedText(path), path);
        entries.push_back({embeddedId(path), document.root().at("name").text()});
    }
    return entries;
}

} // namespace

std::string embeddedText(std::string_view path) {
    return QResource(QString::fromStdString(":/data/" + std::string(path))).uncompressedData().toStdString();
}

const Catalog& builtinCatalog() {
    static const Catalog catalog = [] {
        std::vector<CatalogText> texts;
        for (const std::string& path : embeddedIn("catalog/"))
            texts.push_back({path, embeddedText(path)});
        return parseCatalog(texts);
    }();
    return catalog;
}

std::vector<BuiltinEntry> builtinModels() {
    static const std::vector<BuiltinEntry> entries = entriesIn("models/");
    return entries;
}

std::optional<ModelProfile> builtinModel(std::string_view id) {
    const auto path = findEmbedded("models/", id);
    if (!path)
        return std::nullopt;
    static std::mutex mutex;
    static std::map<std::string, ModelProfile> parsed;
    const std::scoped_lock lock(mutex);
    if (!parsed.contains(*path)) {
        ModelProfile profile = parseProfile(embeddedText(*path), *path, builtinCatalog());
        profile.id = embeddedId(*path);
        parsed.emplace(*path, std::move(profile));
    }
    return parsed.at(*path);
}

bool isBuiltin(const ModelProfile& profile) {
    return builtinModel(profile.id) == profile;
}

std::vector<BuiltinEntry> exampleScenarios() {
    std::vector<BuiltinEntry> entries = entriesIn("examples/");
    std::ranges::stable_partition(entries, [](const BuiltinEntry& entry) { return entry.id == referenceExample; });
    return entries;
}

std::optional<Scenario> exampleScenario(std::string_view id) {
    const auto path = findEmbedded("examples/", id);
    return path ? std::optional(parseScenario(embeddedText(*path), *path, builtinCatalog())) : std::nullopt;
}

Scenario referenceScenario() {
    return exampleScenario(referenceExample).value();
}

} // namespace inferplan

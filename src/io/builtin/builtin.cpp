#include "io/builtin/builtin.h"

#include "io/builtin/embedded.h"
#include "io/catalog/catalogfile.h"
#include "io/json/reader.h"
#include "io/profile/profilefile.h"
#include "io/scenario/scenariofile.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace inferplan {
namespace {

constexpr std::string_view referenceExample = "photo-service";

std::vector<EmbeddedFile> embeddedIn(std::string_view folder) {
    std::vector<EmbeddedFile> files;
    std::ranges::copy_if(embeddedFiles(), std::back_inserter(files),
                         [folder](const EmbeddedFile& file) { return file.path.starts_with(folder); });
    return files;
}

std::string embeddedId(const EmbeddedFile& file) {
    return std::filesystem::path(file.path).stem().string();
}

std::optional<EmbeddedFile> findEmbedded(std::string_view folder, std::string_view id) {
    for (const EmbeddedFile& file : embeddedIn(folder)) {
        if (equalsIgnoringCase(embeddedId(file), id))
            return file;
    }
    return std::nullopt;
}

std::vector<BuiltinEntry> entriesIn(std::string_view folder) {
    std::vector<BuiltinEntry> entries;
    for (const EmbeddedFile& file : embeddedIn(folder)) {
        const JsonDocument document(file.content, file.path);
        entries.push_back({embeddedId(file), document.root().at("name").text()});
    }
    return entries;
}

} // namespace

const Catalog& builtinCatalog() {
    static const Catalog catalog = [] {
        std::vector<CatalogText> texts;
        for (const EmbeddedFile& file : embeddedIn("catalog/"))
            texts.push_back({std::string(file.path), file.content});
        return parseCatalog(texts);
    }();
    return catalog;
}

std::vector<BuiltinEntry> builtinModels() {
    return entriesIn("models/");
}

std::optional<ModelProfile> builtinModel(std::string_view id) {
    const auto file = findEmbedded("models/", id);
    if (!file)
        return std::nullopt;
    static std::mutex mutex;
    static std::map<std::string_view, ModelProfile> parsed;
    const std::scoped_lock lock(mutex);
    if (!parsed.contains(file->path)) {
        ModelProfile profile = parseProfile(file->content, file->path, builtinCatalog());
        profile.id = embeddedId(*file);
        parsed.emplace(file->path, std::move(profile));
    }
    return parsed.at(file->path);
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
    const auto file = findEmbedded("examples/", id);
    return file ? std::optional(parseScenario(file->content, file->path, builtinCatalog())) : std::nullopt;
}

Scenario referenceScenario() {
    return exampleScenario(referenceExample).value();
}

} // namespace inferplan

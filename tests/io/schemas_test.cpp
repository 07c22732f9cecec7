#include "formatsupport.h"
#include "io/builtin/builtin.h"
#include "io/builtin/embedded.h"
#include "io/catalog/catalogfile.h"
#include "io/catalog/usercatalog.h"
#include "io/profile/profilefile.h"
#include "io/scenario/scenariofile.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <random>
#include <set>

namespace inferplan {
namespace {

using SchemaJson = nlohmann::json;

/// Validates with the keywords that the schemas use, and notes which of their fields and choices it has met.
class SchemaValidator {
public:
    SchemaValidator() {
        for (const EmbeddedFile& file : embeddedFiles()) {
            if (file.path.starts_with("schemas/"))
                m_files[std::filesystem::path(file.path).filename().string()] = SchemaJson::parse(file.content);
        }
    }

    [[nodiscard]] const SchemaJson& schemaOf(const std::string& format) const {
        return m_files.at(format + ".schema.json");
    }
    bool accepts(const std::string& format, const SchemaJson& value) {
        return fits(value, schemaOf(format), schemaOf(format));
    }

    std::set<const SchemaJson*> met;

private:
    static bool hasType(const SchemaJson& value, const std::string& type) {
        if (type == "integer")
            return value.is_number() && value.get<double>() == std::floor(value.get<double>());
        return type == value.type_name();
    }

    static bool withinBounds(const SchemaJson& value, const SchemaJson& rule) {
        if (value.is_number() && rule.contains("minimum"))
            return value >= rule["minimum"] && value <= rule["maximum"];
        return !value.is_array() ||
               (value.size() >= rule.value("minItems", 0U) && value.size() <= rule.value("maxItems", ~0U));
    }

    bool fieldsFit(const SchemaJson& value, const SchemaJson& rule, const SchemaJson& root) {
        for (const auto& [key, field] : value.items()) {
            const bool declared = rule.contains("properties") && rule["properties"].contains(key);
            if (!declared && !rule.contains("additionalProperties"))
                continue;
            if (!fits(field, declared ? rule["properties"][key] : rule["additionalProperties"], root))
                return false;
        }
        return std::ranges::all_of(rule.value("required", SchemaJson::array()),
                                   [&](const SchemaJson& key) { return value.contains(key.get<std::string>()); });
    }

    bool fits(const SchemaJson& value, const SchemaJson& rule, const SchemaJson& root) {
        met.insert(&rule);
        if (rule.is_boolean())
            return rule.get<bool>();
        if (const std::string target = rule.value("$ref", ""); target.starts_with('#'))
            return fits(value, root.at(SchemaJson::json_pointer(target.substr(1))), root);
        if (const std::string file = rule.value("$ref", ""); !file.empty())
            return fits(value, m_files.at(file), m_files.at(file));
        const auto fitsRule = [&](const SchemaJson& choice) { return fits(value, choice, root); };
        const auto itemFits = [&](const SchemaJson& item) { return fits(item, rule["items"], root); };
        const auto equals = [&](const SchemaJson& choice) { return choice == value; };
        return (!rule.contains("type") || hasType(value, rule["type"])) && withinBounds(value, rule) &&
               (!rule.contains("enum") || std::ranges::any_of(rule["enum"], equals)) &&
               (!rule.contains("anyOf") || std::ranges::any_of(rule["anyOf"], fitsRule)) &&
               (!rule.contains("items") || std::ranges::all_of(value, itemFits)) &&
               (!value.is_object() || fieldsFit(value, rule, root));
    }

    std::map<std::string, SchemaJson> m_files;
};

/// Reads a text as the format, and gives what saving it would write. A catalog is never saved.
std::string readAndWrite(const std::string& format, const std::string& text) {
    if (format == "profile")
        return profileToJson(parseProfile(text, "f.json", builtinCatalog()));
    if (format == "scenario")
        return scenarioToJson(parseScenario(text, "f.json", builtinCatalog()));
    if (format == "user-catalog")
        return userCatalogToJson(parseUserCatalog(text, "f.json"));
    static_cast<void>(parseCatalog({{"f.json", text}}));
    return text;
}

void visitValues(const SchemaJson& value,
                 const std::function<void(const SchemaJson&, const SchemaJson::json_pointer&)>& visit,
                 const SchemaJson::json_pointer& path = SchemaJson::json_pointer()) {
    visit(value, path);
    if (value.is_structured()) {
        for (const auto& [key, child] : value.items())
            visitValues(child, visit, path / key);
    }
}

/// The document with one value replaced, removed or joined by an unknown field, in each way that there is.
std::vector<SchemaJson> singleChangesOf(const SchemaJson& document) {
    const SchemaJson replacements =
        SchemaJson::parse(R"([-1, 0, 0.0005, 0.5, 1, 6, 99.995, 4097, 5001, 1000001, 3600001,
                                                          1e8, 2e15, 1e19, 1e30, "x", true, [], {}])");
    std::vector<SchemaJson> changed;
    visitValues(document, [&](const SchemaJson& value, const SchemaJson::json_pointer& path) {
        if (value.is_object())
            changed.emplace_back(document)[path / "unheard_of"] = 1;
        if (path.empty())
            return;
        changed.push_back(document.patch({{{"op", "remove"}, {"path", path.to_string()}}}));
        for (const SchemaJson& replacement : replacements)
            changed.emplace_back(document)[path] = replacement;
    });
    return changed;
}

class FileFormat : public testing::TestWithParam<std::string> {
protected:
    const std::string& format = GetParam();
    const std::string text = formatOneText(format);
    const SchemaJson document = SchemaJson::parse(text);
    SchemaValidator validator;
};

TEST_P(FileFormat, TheReaderKnowsEveryFieldOfTheSchema) {
    ASSERT_TRUE(validator.accepts(format, document));
    EXPECT_TRUE(validator.accepts(format, SchemaJson::parse(readAndWrite(format, text))));
    const std::set<std::string> notInTheFixture{"comment",        "$schema",      "id",           "user_catalog",
                                                "deployment",     "model_store",  "server_image", "preprocess_image",
                                                "prometheus_url", "spot_mix",     "model_inputs", "metric_window_s",
                                                "min_gateways",   "max_gateways", "classical",    "availability"};
    visitValues(validator.schemaOf(format), [&](const SchemaJson& rule, const SchemaJson::json_pointer& path) {
        const bool isField =
            !path.empty() && !path.parent_pointer().empty() && path.parent_pointer().back() == "properties";
        EXPECT_TRUE(!isField || notInTheFixture.contains(path.back()) || validator.met.contains(&rule))
            << path.to_string();
    });
}

TEST_P(FileFormat, TheReaderRefusesWhateverTheSchemaDoes) {
    for (const SchemaJson& changed : singleChangesOf(document)) {
        std::string saved;
        if (refusalOf([&] { saved = readAndWrite(format, changed.dump()); }) != "accepted")
            continue;
        EXPECT_TRUE(validator.accepts(format, changed)) << SchemaJson::diff(document, changed);
        EXPECT_EQ(readAndWrite(format, saved), saved) << SchemaJson::diff(document, changed);
    }
}

TEST_P(FileFormat, DamagedTextIsReadOrRefusedByName) {
    std::mt19937 random(3);
    for (int round = 0; round < 2000; ++round) {
        std::string damaged = text;
        const std::size_t place = random() % damaged.size();
        if (round % 3 == 0)
            damaged.erase(place, 1 + random() % 40);
        else
            damaged[place] = round % 3 == 1 ? static_cast<char>(random()) : "0-9e.,\"[]{}"[random() % 11];
        ASSERT_THAT(refusalOf([&] { return readAndWrite(format, damaged); }),
                    testing::AnyOf("accepted", testing::StartsWith("f.json: ")))
            << damaged;
    }
}

INSTANTIATE_TEST_SUITE_P(Each, FileFormat, testing::Values("profile", "scenario", "catalog", "user-catalog"),
                         [](const auto& format) { return format.param.substr(0, format.param.find('-')); });

TEST(Schemas, AcceptEverythingThatShips) {
    const std::map<std::string, std::string> formatOfFolder{
        {"catalog", "catalog"}, {"models", "profile"}, {"examples", "scenario"}};
    SchemaValidator validator;
    for (const EmbeddedFile& file : embeddedFiles()) {
        const auto format = formatOfFolder.find(std::filesystem::path(file.path).parent_path().string());
        EXPECT_TRUE(format == formatOfFolder.end() ||
                    validator.accepts(format->second, SchemaJson::parse(file.content)))
            << file.path;
    }
}

template <class Enum>
SchemaJson namesInSchemaForm() {
    return std::vector<std::string>(std::begin(EnumNames<Enum>::names), std::end(EnumNames<Enum>::names));
}

TEST(Schemas, ListTheReadersChoices) {
    const std::set<SchemaJson> known{
        namesInSchemaForm<Precision>(),    namesInSchemaForm<Runtime>(),       namesInSchemaForm<Basis>(),
        namesInSchemaForm<LayerKind>(),    namesInSchemaForm<Shape>(),         namesInSchemaForm<Balancing>(),
        namesInSchemaForm<Placement>(),    namesInSchemaForm<TensorType>(),    namesInSchemaForm<Pricing>(),
        namesInSchemaForm<Side>(),         namesInSchemaForm<ReplayTraffic>(), namesInSchemaForm<ScalingMetric>(),
        namesInSchemaForm<IncidentKind>(), SchemaJson::array({"1y", "3y"})};
    const SchemaValidator validator;
    for (const char* format : {"profile", "scenario"}) {
        visitValues(validator.schemaOf(format), [&](const SchemaJson& rule, const SchemaJson::json_pointer& path) {
            EXPECT_TRUE(!rule.contains("enum") || known.contains(rule["enum"])) << path.to_string();
        });
    }
}

} // namespace
} // namespace inferplan

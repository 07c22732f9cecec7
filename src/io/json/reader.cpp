#include "io/json/reader.h"

#include "core/text/inputerror.h"
#include "core/text/strings.h"
#include "i18n/phrase.h"
#include "i18n/suggestion.h"
#include "io/files/textdecoding.h"
#include "io/json/parser.h"

#include <QByteArray>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace inferplan {

struct ParsedJson {
    std::string origin;
    nlohmann::json root;
};

namespace {

std::string typeInWords(JsonType type) {
    switch (type) {
    case JsonType::Null:
        return "null";
    case JsonType::Boolean:
        return phrase("true or false");
    case JsonType::Number:
        return phrase("a number");
    case JsonType::Text:
        return phrase("a text in quotes");
    case JsonType::List:
        return phrase("a list in square brackets");
    case JsonType::Object:
        return phrase("an object in curly brackets");
    }
    return {};
}

/// Values do not know their parents, so a path is searched for, once, when a message needs it.
std::optional<std::string> pathTo(const nlohmann::json& wanted, const nlohmann::json& from) {
    if (&from == &wanted)
        return std::string();
    if (!from.is_structured())
        return std::nullopt;
    for (const auto& child : from.items()) {
        if (const std::optional<std::string> rest = pathTo(wanted, child.value()))
            return jsonPathStep(from.is_array(), child.key()) + *rest;
    }
    return std::nullopt;
}

} // namespace

JsonType JsonValue::type() const {
    if (m_value->is_structured())
        return m_value->is_array() ? JsonType::List : JsonType::Object;
    if (m_value->is_null())
        return JsonType::Null;
    if (m_value->is_string())
        return JsonType::Text;
    return m_value->is_boolean() ? JsonType::Boolean : JsonType::Number;
}

void JsonValue::fail(std::string_view problem) const {
    failAtJsonPath(m_file->origin, pathTo(*m_value, m_file->root).value_or(""), problem);
}

void JsonValue::require(JsonType wanted) const {
    if (type() == wanted)
        return;
    if (type() == JsonType::Text && wanted == JsonType::Number)
        fail(phrase("Write a number here, without quotes or a unit, in place of the text {}.", inQuotes(text())));
    fail(phrase("Write {} here, in place of {}.", typeInWords(wanted),
                type() == JsonType::Text ? phrase("the text {}", inQuotes(text())) : typeInWords(type())));
}

bool JsonValue::boolean() const {
    require(JsonType::Boolean);
    return m_value->get<bool>();
}

std::string JsonValue::text() const {
    require(JsonType::Text);
    return m_value->get<std::string>();
}

double JsonValue::scaledDown(int places) const {
    require(JsonType::Number);
    if (!m_value->is_binary())
        return m_value->get<double>() / std::pow(10.0, places);
    const auto& digits = m_value->get_binary();
    return QByteArray::fromStdString(withExponentMoved({digits.begin(), digits.end()}, -places)).toDouble();
}

double JsonValue::number() const {
    return scaledDown(0);
}

double JsonValue::number(double min, double max) const {
    const double value = number();
    if (value < min || value > max)
        fail(phrase("It must be from {} to {}, not {}.", min, max, value));
    return value;
}

int JsonValue::integer(int min, int max) const {
    if (number() != std::floor(number()))
        fail(phrase("It must be a whole number, not {}.", number()));
    return static_cast<int>(number(min, max));
}

Seconds JsonValue::milliseconds() const {
    return {scaledDown(3)};
}

double JsonValue::percentAsShare() const {
    return scaledDown(2);
}

std::size_t JsonValue::oneOf(std::span<const std::string_view> names) const {
    const std::string name = text();
    const auto found = std::ranges::find_if(names, [&name](auto known) { return equalsIgnoringCase(known, name); });
    if (found == names.end())
        fail(phrase("{} is not a choice here. {}", inQuotes(name), suggestion(name, {names.begin(), names.end()})));
    return found - names.begin();
}

std::vector<JsonValue> JsonValue::items() const {
    require(JsonType::List);
    std::vector<JsonValue> values;
    for (const nlohmann::json& item : *m_value)
        values.emplace_back(*m_file, item);
    return values;
}

std::vector<JsonValue> JsonValue::fields() const {
    require(JsonType::Object);
    std::vector<JsonValue> values;
    for (auto field = m_value->begin(); field != m_value->end(); ++field)
        values.emplace_back(*m_file, *field, field.key());
    return values;
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
    require(JsonType::Object);
    const auto field = m_value->find(key);
    if (field == m_value->end() || field->is_null())
        return std::nullopt;
    return JsonValue(*m_file, *field, field.key());
}

JsonValue JsonValue::at(std::string_view key) const {
    const auto field = find(key);
    if (!field)
        fail(phrase("The field {} is missing. Add it.", inQuotes(key)));
    return *field;
}

std::vector<JsonValue> JsonValue::itemsAt(std::string_view key) const {
    const auto field = find(key);
    return field ? field->items() : std::vector<JsonValue>{};
}

void JsonValue::allowFields(const std::vector<std::string_view>& keys) const {
    for (const JsonValue& field : fields()) {
        const std::string_view name = field.key();
        if (std::ranges::find(keys, name) == keys.end() && name != "comment" && name != "$schema")
            fail(phrase("{} is not a field here. {}", inQuotes(name), suggestion(name, {keys.begin(), keys.end()})));
    }
}

void JsonValue::checkFormatVersion(int newest) const {
    const auto version = find("format_version");
    if (version && version->integer(1) > newest) {
        version->fail(phrase("The file has format version {}, and this inferplan reads up to version {}. "
                             "Update inferplan to open it.",
                             version->integer(), newest));
    }
}

JsonDocument::JsonDocument(std::string_view bytes, std::string_view origin)
    : m_file(
          std::make_shared<const ParsedJson>(ParsedJson{std::string(origin), parseJson(decodeText(bytes), origin)})) {}

JsonValue JsonDocument::root() const& {
    return {*m_file, m_file->root};
}

const std::string& JsonDocument::origin() const {
    return m_file->origin;
}

bool isJsonWithKeys(std::string_view text, std::initializer_list<std::string_view> keys) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    return first != std::string_view::npos && (text[first] == '{' || text[first] == '[') &&
           std::ranges::all_of(keys,
                               [text](std::string_view key) { return mentions(text, '"' + std::string(key) + '"'); });
}

} // namespace inferplan

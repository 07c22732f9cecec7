#include "io/json/reader.h"

#include "core/text/inputerror.h"
#include "core/text/suggestion.h"
#include "core/text/text.h"
#include "io/files/textdecoding.h"
#include "io/json/decimal.h"

#include <algorithm>
#include <cmath>

namespace inferplan {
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

} // namespace

std::string JsonValue::path() const {
    if (m_index == 0)
        return {};
    const JsonValue parent(*m_tree, node().parent);
    const std::string above = parent.path();
    if (parent.type() == JsonType::Object) {
        constexpr std::size_t longestPlainKey = 60;
        return above + (above.empty() ? "" : ".") +
               (key().size() > longestPlainKey ? inQuotes(key()) : std::string(key()));
    }
    int position = 0;
    for (std::uint32_t sibling = parent.m_index + 1; sibling != m_index; sibling = m_tree->nodes[sibling].end)
        ++position;
    return fmt::format("{}[{}]", above, position);
}

void JsonValue::fail(std::string_view problem) const {
    throw InputError(m_index == 0 ? fmt::format("{}: {}", m_tree->origin, problem)
                                  : fmt::format("{}: {}: {}", m_tree->origin, path(), problem));
}

void JsonValue::require(JsonType wanted) const {
    if (type() == wanted)
        return;
    const std::string_view text = m_tree->view(node().text);
    if (type() == JsonType::Text && wanted == JsonType::Number)
        fail(phrase("Write a number here, without quotes or a unit, in place of the text {}.", inQuotes(text)));
    fail(phrase("Write {} here, in place of {}.", typeInWords(wanted),
                type() == JsonType::Text ? phrase("the text {}", inQuotes(text)) : typeInWords(type())));
}

std::string_view JsonValue::written(JsonType wanted) const {
    require(wanted);
    return m_tree->view(node().text);
}

bool JsonValue::boolean() const {
    return written(JsonType::Boolean) == "true";
}

std::string JsonValue::text() const {
    return std::string(written(JsonType::Text));
}

double JsonValue::number() const {
    return readScaledDown(written(JsonType::Number), 0);
}

double JsonValue::number(double least, double most) const {
    const double value = number();
    if (value < least || value > most)
        fail(phrase("It must be from {} to {}, not {}.", least, most, value));
    return value;
}

int JsonValue::integer(int least, int most) const {
    if (number() != std::floor(number()))
        fail(phrase("It must be a whole number, not {}.", number()));
    return static_cast<int>(number(least, most));
}

Seconds JsonValue::milliseconds() const {
    return {readScaledDown(written(JsonType::Number), 3)};
}

double JsonValue::percentAsShare() const {
    return readScaledDown(written(JsonType::Number), 2);
}

std::size_t JsonValue::oneOf(std::span<const std::string_view> names) const {
    const std::string_view name = written(JsonType::Text);
    const auto found = std::ranges::find_if(names, [name](auto known) { return equalsIgnoringCase(known, name); });
    if (found == names.end())
        fail(phrase("{} is not a choice here. {}", inQuotes(name), suggestion(name, {names.begin(), names.end()})));
    return found - names.begin();
}

std::vector<JsonValue> JsonValue::children(JsonType wanted) const {
    require(wanted);
    std::vector<JsonValue> values;
    for (std::uint32_t child = m_index + 1; child < node().end; child = m_tree->nodes[child].end)
        values.emplace_back(*m_tree, child);
    return values;
}

std::vector<JsonValue> JsonValue::items() const {
    return children(JsonType::List);
}

std::vector<JsonValue> JsonValue::fields() const {
    return children(JsonType::Object);
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
    require(JsonType::Object);
    for (std::uint32_t child = m_index + 1; child < node().end; child = m_tree->nodes[child].end) {
        const JsonValue field(*m_tree, child);
        if (field.key() == key && field.type() != JsonType::Null)
            return field;
    }
    return std::nullopt;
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

void JsonValue::allowFields(std::initializer_list<std::string_view> keys) const {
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
    : m_tree(parseJsonTree(decodeText(bytes), origin)) {}

std::string leadingText(std::string_view text, std::string_view origin, std::string_view key) {
    const JsonTree tree = parseJsonTree(text, origin, key);
    return JsonValue(tree, 0).at(key).text();
}

} // namespace inferplan

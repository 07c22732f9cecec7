#pragma once

#include "core/text/names.h"
#include "core/units/units.h"

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace inferplan {

enum class JsonType : std::uint8_t { Null, Boolean, Number, Text, List, Object };

struct ParsedJson;

/// A value in a JsonDocument, which must outlive it. Asking for the wrong type or a missing field throws an InputError
/// that names the file and the path, as in `model.json: timings[2].fixed_ms: ...`.
class JsonValue {
public:
    JsonValue(const ParsedJson& file, const nlohmann::json& value, std::string_view key = {})
        : m_file(&file), m_value(&value), m_key(key) {}

    [[nodiscard]] JsonType type() const;
    /// Its name in the object that holds it.
    [[nodiscard]] std::string_view key() const { return m_key; }
    [[noreturn]] void fail(std::string_view problem) const;

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] std::string text() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] double number(double min, double max) const;
    [[nodiscard]] int integer(int min = -std::numeric_limits<int>::max(),
                              int max = std::numeric_limits<int>::max()) const;
    [[nodiscard]] Seconds milliseconds() const;
    /// 0.99 for 99.
    [[nodiscard]] double percentAsShare() const;
    /// The index of the name that the text equals, in any letter case.
    [[nodiscard]] std::size_t oneOf(std::span<const std::string_view> names) const;

    [[nodiscard]] std::vector<JsonValue> items() const;
    /// In the order of their names.
    [[nodiscard]] std::vector<JsonValue> fields() const;
    /// Empty when the field is absent or null.
    [[nodiscard]] std::optional<JsonValue> find(std::string_view key) const;
    [[nodiscard]] JsonValue at(std::string_view key) const;
    /// No items when the field is absent.
    [[nodiscard]] std::vector<JsonValue> itemsAt(std::string_view key) const;

    /// Refuses any other field, with a suggestion. "comment" and "$schema" are always allowed.
    void allowFields(const std::vector<std::string_view>& keys) const;
    /// Refuses a "format_version" above `newest`. A file without one is taken for version 1.
    void checkFormatVersion(int newest) const;

    /// Converts to bool, int, double, std::string, Seconds (from milliseconds), any other quantity (in its base unit),
    /// a named enum, or an optional, a vector or a map of these.
    template <class T>
    [[nodiscard]] T as() const {
        T value{};
        convert(value);
        return value;
    }

    /// Leaves `target` as it is when the field is absent.
    template <class T>
    void read(std::string_view key, T& target) const {
        if (const auto field = find(key))
            target = field->as<T>();
    }

    template <class T>
    [[nodiscard]] T valueOr(std::string_view key, T fallback) const {
        read(key, fallback);
        return fallback;
    }

private:
    [[nodiscard]] double scaledDown(int places) const;
    void require(JsonType wanted) const;

    void convert(bool& value) const { value = boolean(); }
    void convert(int& value) const { value = integer(); }
    void convert(double& value) const { value = number(); }
    void convert(std::string& value) const { value = text(); }
    void convert(Seconds& value) const { value = milliseconds(); }
    template <class Tag>
    void convert(Quantity<Tag>& value) const {
        value = {number()};
    }
    template <class Enum>
        requires std::is_enum_v<Enum>
    void convert(Enum& value) const {
        value = static_cast<Enum>(oneOf(EnumNames<Enum>::names));
    }
    template <class T>
    void convert(std::optional<T>& value) const {
        value = as<T>();
    }
    template <class T>
    void convert(std::vector<T>& values) const {
        for (const JsonValue& item : items())
            values.push_back(item.as<T>());
    }
    template <class T>
    void convert(std::map<std::string, T, std::less<>>& values) const {
        for (const JsonValue& field : fields())
            values.emplace(field.key(), field.as<T>());
    }

    const ParsedJson* m_file;
    const nlohmann::json* m_value;
    std::string_view m_key;
};

/// JSON in any encoding that decodeText reads, with comments allowed. A syntax error, a field given twice and too many
/// or too deeply nested values throw InputError. `origin` is the name to give the text in messages.
class JsonDocument {
public:
    JsonDocument(std::string_view bytes, std::string_view origin);

    [[nodiscard]] JsonValue root() const&;
    JsonValue root() const&& = delete;
    [[nodiscard]] const std::string& origin() const;

private:
    std::shared_ptr<const ParsedJson> m_file;
};

/// Whether the text opens a JSON object or list and has all of these keys somewhere.
[[nodiscard]] bool isJsonWithKeys(std::string_view text, std::initializer_list<std::string_view> keys);

} // namespace inferplan

#pragma once

#include "core/text/names.h"
#include "core/units/units.h"

#include <string>
#include <type_traits>
#include <vector>

namespace inferplan {

/// JSON being put together, in the order given. Numbers are as short as they can be and read back exactly; one that is
/// not finite becomes null. It takes the types that JsonValue::as gives, with Seconds written in milliseconds.
class JsonBuilder {
public:
    /// `Fitted` keeps a list or an object on one line only when it fits.
    enum class Layout { Fitted, OneLine };

    [[nodiscard]] static JsonBuilder object(Layout layout = Layout::Fitted);
    [[nodiscard]] static JsonBuilder list(Layout layout = Layout::Fitted);
    /// 99 for 0.99.
    [[nodiscard]] static JsonBuilder percent(double share);

    JsonBuilder() = default; ///< Null.
    JsonBuilder(bool value);
    JsonBuilder(int value);
    JsonBuilder(float value);
    JsonBuilder(double value);
    JsonBuilder(Seconds time);
    JsonBuilder(std::string_view text);
    JsonBuilder(const std::string& text) : JsonBuilder(std::string_view(text)) {}
    JsonBuilder(const char* text) : JsonBuilder(std::string_view(text)) {}
    template <class Tag>
    JsonBuilder(Quantity<Tag> quantity) : JsonBuilder(quantity.value) {}
    template <class Enum>
        requires std::is_enum_v<Enum>
    JsonBuilder(Enum value) : JsonBuilder(nameOf(value)) {}
    template <class T>
    JsonBuilder(const std::optional<T>& value) : JsonBuilder(value ? JsonBuilder(*value) : JsonBuilder()) {}
    template <class T>
    JsonBuilder(const std::vector<T>& values) : JsonBuilder(list()) {
        for (const T& value : values)
            add(value);
    }

    JsonBuilder& add(JsonBuilder item);
    JsonBuilder& set(std::string_view key, JsonBuilder value);

    /// Leaves the field out when it holds `usual`: by default no value, no items, zero or an empty text.
    template <class T>
    JsonBuilder& setUnless(std::string_view key, const T& value, const T& usual = {}) {
        return value == usual ? *this : set(key, value);
    }

    /// Indented, and ending in a line break.
    [[nodiscard]] std::string text() const;

private:
    [[nodiscard]] static JsonBuilder scaledUp(double value, int places);
    [[nodiscard]] bool isContainer() const { return m_written == "{}" || m_written == "[]"; }
    [[nodiscard]] bool appendLine(std::string& out, std::size_t sizeLimit) const;
    void appendIndented(std::string& out, std::size_t indent) const;

    std::string m_label;            ///< Its key and colon, within an object.
    std::string m_written = "null"; ///< Of a container, its two brackets.
    std::vector<JsonBuilder> m_children;
    Layout m_layout = Layout::Fitted;
};

} // namespace inferplan

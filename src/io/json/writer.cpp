#include "io/json/writer.h"

#include "io/files/textdecoding.h"
#include "io/json/decimal.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

constexpr std::size_t jsonLineWidth = 118;

std::string jsonString(std::string_view text) {
    std::string out = "\"";
    for (const char c : decodeText(text)) {
        if (c == '"' || c == '\\')
            out += {'\\', c};
        else if (c == '\n')
            out += "\\n";
        else if (static_cast<unsigned char>(c) < 0x20U)
            out += fmt::format("\\u{:04x}", static_cast<int>(c));
        else
            out += c;
    }
    return out + '"';
}

std::size_t lastLineStart(const std::string& text) {
    return text.rfind('\n') + 1;
}

} // namespace

JsonBuilder JsonBuilder::object(Layout layout) {
    JsonBuilder output = list(layout);
    output.m_written = "{}";
    return output;
}

JsonBuilder JsonBuilder::list(Layout layout) {
    JsonBuilder output;
    output.m_written = "[]";
    output.m_layout = layout;
    return output;
}

JsonBuilder JsonBuilder::scaledUp(double value, int places) {
    JsonBuilder output;
    if (std::isfinite(value))
        output.m_written = writeScaledUp(value, places);
    return output;
}

JsonBuilder JsonBuilder::percent(double share) {
    return scaledUp(share, 2);
}

JsonBuilder::JsonBuilder(bool value) : m_written(value ? "true" : "false") {}
JsonBuilder::JsonBuilder(int value) : m_written(std::to_string(value)) {}
JsonBuilder::JsonBuilder(float value) : m_written(std::isfinite(value) ? fmt::format("{}", value) : "null") {}
JsonBuilder::JsonBuilder(double value) : m_written(std::isfinite(value) ? fmt::format("{}", value) : "null") {}
JsonBuilder::JsonBuilder(Seconds time) : JsonBuilder(scaledUp(time.value, 3)) {}
JsonBuilder::JsonBuilder(std::string_view text) : m_written(jsonString(text)) {}

JsonBuilder& JsonBuilder::add(JsonBuilder item) {
    m_children.push_back(std::move(item));
    return *this;
}

JsonBuilder& JsonBuilder::set(std::string_view key, JsonBuilder value) {
    value.m_label = jsonString(key) + ": ";
    return add(std::move(value));
}

std::string JsonBuilder::text() const {
    std::string out;
    appendIndented(out, 0);
    return out + '\n';
}

/// Gives up, returning false, once `out` is longer than the limit.
bool JsonBuilder::appendLine(std::string& out, std::size_t sizeLimit) const {
    out += m_label;
    if (!isContainer()) {
        out += m_written;
        return out.size() <= sizeLimit;
    }
    out += m_written.front();
    for (const JsonBuilder& child : m_children) {
        out += &child == &m_children.front() ? "" : ", ";
        if (!child.appendLine(out, sizeLimit))
            return false;
    }
    out += m_written.back();
    return out.size() <= sizeLimit;
}

void JsonBuilder::appendIndented(std::string& out, std::size_t indent) const {
    const std::size_t start = out.size();
    const bool unbroken = m_children.empty() || m_layout == Layout::OneLine;
    if ((unbroken || indent > 0) && appendLine(out, unbroken ? std::string::npos : lastLineStart(out) + jsonLineWidth))
        return;
    out.resize(start);
    out += m_label + m_written.front();
    const bool fillsLines = m_written == "[]" && std::ranges::none_of(m_children, &JsonBuilder::isContainer);
    for (const JsonBuilder& child : m_children) {
        const bool isFirst = &child == &m_children.front();
        out += isFirst ? "" : ",";
        if (fillsLines && !isFirst && out.size() + child.m_written.size() < lastLineStart(out) + jsonLineWidth)
            out += ' ';
        else
            out += '\n' + std::string(indent + 2, ' ');
        child.appendIndented(out, indent + 2);
    }
    out += '\n' + std::string(indent, ' ') + m_written.back();
}

} // namespace inferplan

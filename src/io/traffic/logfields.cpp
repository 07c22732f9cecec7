#include "io/traffic/logfields.h"

#include "core/text/strings.h"

#include <algorithm>

namespace inferplan {
namespace {

struct LogField {
    std::string_view name;
    std::string_view value;
};

/// Removes a quoted text or a bare word from the start of the line, and returns it without quotes.
std::string_view takeToken(std::string_view& line, std::string_view wordEnds) {
    const bool quoted = line.starts_with('"');
    std::size_t end = quoted ? 1 : std::min(line.find_first_of(wordEnds), line.size());
    while (quoted && end < line.size() && line[end] != '"')
        end += line[end] == '\\' ? 2 : 1;
    const std::string_view token = quoted ? line.substr(1, end - 1) : line.substr(0, end);
    line.remove_prefix(std::min(end + (quoted ? 1 : 0), line.size()));
    return token;
}

std::optional<LogField> takeField(std::string_view& line) {
    while (!line.empty()) {
        const char mark = line.starts_with('"') ? ':' : '=';
        const std::string_view name = takeToken(line, " \t,={}[]\"");
        if (name.empty() && mark == '=') {
            line.remove_prefix(1);
        } else if (const std::string_view rest = mark == ':' ? withoutBlanks(line) : line; rest.starts_with(mark)) {
            line = mark == ':' ? withoutBlanks(rest.substr(1)) : rest.substr(1);
            if (!line.starts_with('{') && !line.starts_with('['))
                return LogField{name, takeToken(line, " \t,}]")};
        }
    }
    return std::nullopt;
}

} // namespace

LogRecord fieldsOfLine(std::string_view line) {
    LogRecord record;
    while (const std::optional<LogField> field = takeField(line))
        record.emplace(field->name, field->value);
    return record;
}

std::string_view fieldOfLine(std::string_view line, std::string_view name) {
    while (const std::optional<LogField> field = takeField(line)) {
        if (field->name == name)
            return field->value;
    }
    return {};
}

} // namespace inferplan

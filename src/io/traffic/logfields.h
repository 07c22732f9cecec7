#pragma once

#include "io/traffic/requestfilter.h"

namespace inferplan {

// A structured log writes its fields as "name": value or as name=value. These find them at any depth, without parsing
// the line, since a log has millions of lines and may put other text around its JSON.

/// The first value of each name. Objects and lists are no values.
[[nodiscard]] LogRecord fieldsOfLine(std::string_view line);

/// The first value with this name, or an empty text.
[[nodiscard]] std::string_view fieldOfLine(std::string_view line, std::string_view name);

} // namespace inferplan

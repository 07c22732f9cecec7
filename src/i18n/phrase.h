#pragma once

#include <fmt/core.h>

#include <string>

namespace inferplan {

[[nodiscard]] std::string fillTranslated(const char* english, fmt::format_args arguments);

/// A sentence for people: translated, then filled in as by fmt::format. Never depends on the C locale.
template <class... Arguments>
[[nodiscard]] std::string phrase(const char* english, const Arguments&... arguments) {
    return fillTranslated(english, fmt::make_format_args(arguments...));
}

} // namespace inferplan

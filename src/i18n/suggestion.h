#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace inferplan {

/// The name that `typed` is most likely a slip for. Empty when none is close.
[[nodiscard]] std::optional<std::string> nearestName(std::string_view typed, const std::vector<std::string>& names);

/// The sentence that follows "X is unknown.": the nearest name, or else the choices.
[[nodiscard]] std::string suggestion(std::string_view typed, const std::vector<std::string>& names);

/// The user's text in quotes, cut short and on one line, so that it fits in a message.
[[nodiscard]] std::string inQuotes(std::string_view text);

} // namespace inferplan

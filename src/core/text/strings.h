#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace inferplan {

[[nodiscard]] constexpr bool isAsciiDigit(char c) {
    return c >= '0' && c <= '9';
}

[[nodiscard]] constexpr bool isAsciiLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Unlike std::tolower, this ignores the user's locale.
[[nodiscard]] constexpr char asciiLower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Without the spaces, tabs and no-break spaces at either end.
[[nodiscard]] std::string_view withoutBlanks(std::string_view text);
[[nodiscard]] std::string asciiLower(std::string_view text);
[[nodiscard]] bool mentions(std::string_view text, std::string_view part);

/// What follows the first `label`, without blanks. Empty when the text lacks the label.
[[nodiscard]] std::optional<std::string_view> textAfter(std::string_view text, std::string_view label);

/// Removes the first line from `text` and returns it. Lines end in LF, CRLF or CR.
std::string_view takeLine(std::string_view& text);

/// Shortened to fit in a message, with control characters as spaces.
[[nodiscard]] std::string excerpt(std::string_view text, std::size_t maxBytes = 60);

} // namespace inferplan

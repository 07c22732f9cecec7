#pragma once

#include <string>
#include <string_view>

namespace inferplan {

/// A text file's bytes as valid UTF-8 without a byte order mark. Reads UTF-8, UTF-16 in either byte order with or
/// without the mark, and UTF-32 with it. Anything else is taken for Windows-1252.
[[nodiscard]] std::string decodeText(std::string_view bytes);

/// The text itself when it is valid UTF-8; otherwise its stray bytes are read as Windows-1252.
[[nodiscard]] std::string validUtf8(std::string_view bytes);

void appendUtf8(std::string& text, char32_t code);

} // namespace inferplan

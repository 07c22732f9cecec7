#pragma once

#include <string>
#include <string_view>

namespace inferplan {

/// Names a source as a person would cite it: who published it, under what title, and of what date or revision. It knows
/// the ways in which data/ locates a file in a GitHub repository, and returns any other text as it is. Semicolons
/// separate several sources.
[[nodiscard]] std::string citationOf(std::string_view source);

/// "5 July 2026" for "2026-07-05". Any other text is returned as it is.
[[nodiscard]] std::string dateInWords(std::string_view isoDate);

} // namespace inferplan

#pragma once

#include <string>
#include <string_view>

namespace inferplan {

/// A text file's bytes as UTF-8 without a byte order mark. They may be UTF-8, UTF-16, UTF-32 or Latin-1, which has the
/// letters, the micro sign and the no-break space of Windows-1252.
[[nodiscard]] std::string decodeText(std::string_view bytes);

} // namespace inferplan

#include "core/text/names.h"

#include "core/text/strings.h"

#include <algorithm>

namespace inferplan {

bool equalsIgnoringCase(std::string_view a, std::string_view b) {
    const auto lower = [](char c) { return asciiLower(c); };
    return std::ranges::equal(a, b, {}, lower, lower);
}

} // namespace inferplan

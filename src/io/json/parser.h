#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace inferplan {

/// The tree of UTF-8 text. Text that is not JSON, gives a field twice or is past a limit throws an InputError that
/// names `origin`, the place and the fix. A number with an exponent is kept as its digits, in a binary value, so that a
/// change of unit can move its decimal point exactly.
[[nodiscard]] nlohmann::json parseJson(std::string_view text, std::string_view origin);

/// Multiplies a number that has an exponent by a power of ten: "2.5e3" for "2.5e0" and 3 places.
[[nodiscard]] std::string withExponentMoved(const std::string& digits, int places);

/// One step of a path in a message, such as ".fixed_ms" or "[2]".
[[nodiscard]] std::string jsonPathStep(bool inList, std::string_view keyOrIndex);

/// Throws an InputError such as `model.json: timings[2].fixed_ms: problem`. The path is its steps, joined.
[[noreturn]] void failAtJsonPath(std::string_view origin, std::string_view path, std::string_view problem);

} // namespace inferplan

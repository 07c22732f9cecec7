#pragma once

#include <string>
#include <string_view>

namespace inferplan {

/// A file of data/, such as "models/resnet50.json", which the program carries as a Qt resource.
[[nodiscard]] std::string embeddedText(std::string_view path);

} // namespace inferplan

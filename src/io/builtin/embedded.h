#pragma once

#include <string_view>
#include <vector>

namespace inferplan {

/// A JSON file of data/, compiled into the program.
struct EmbeddedFile {
    std::string_view path; ///< Relative to data/, such as "models/resnet50.json".
    std::string_view content;
};

/// Sorted by path.
[[nodiscard]] const std::vector<EmbeddedFile>& embeddedFiles();

} // namespace inferplan

#pragma once

#include "core/units/units.h"

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace inferplan {

// All throw InputError, naming the file and the cause.

/// How much of a file's start tells what kind of file it is.
inline constexpr std::size_t sniffedBytes = 4096;

/// A file's bytes. A file larger than `limit` is refused without being read. `checkStart` sees the first bytes, those
/// of a pipe too, and may refuse the file before the rest is read.
[[nodiscard]] std::string readFile(const std::filesystem::path& path, Bytes limit,
                                   const std::function<void(std::string_view)>& checkStart = {});

/// Refuses a file that has no folder to go in, before any time is spent on its content.
void requireFolderOf(const std::filesystem::path& path);

/// Replaces the file in one step, or leaves it as it was.
void writeFileAtomically(const std::filesystem::path& path, std::string_view content);

} // namespace inferplan

#pragma once

#include "core/units/units.h"

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace inferplan {

// Those that fail throw InputError, naming the file and the cause.

/// How much of a file's start tells what kind of file it is.
inline constexpr std::size_t sniffedBytes = 4096;

/// A file's bytes. A file larger than `limit` is refused without being read. `checkStart` sees the first bytes, those
/// of a pipe too, and may refuse the file before the rest is read.
[[nodiscard]] std::string readFile(const std::filesystem::path& path, Bytes limit,
                                   const std::function<void(std::string_view)>& checkStart = {});

/// The first `sniffedBytes` of a regular file. It is empty for any other, since what is read from a pipe is gone.
[[nodiscard]] std::string firstBytes(const std::filesystem::path& path);

/// Refuses a file that has no folder to go in, before any time is spent on its content.
void requireFolderOf(const std::filesystem::path& path);

/// Replaces the file in one step, or leaves it as it was.
void writeFileAtomically(const std::filesystem::path& path, std::string_view content);

struct FileToWrite {
    std::filesystem::path path;
    std::string content;
};

/// Replaces all of the files or, if any cannot be written, leaves every one as it was. Their folders must exist.
void writeAllOrNone(std::span<const FileToWrite> files);

/// Whether writing to one path would replace the file at the other, through whatever links. The file need not exist
/// yet. A pipe or a device is never replaced, so it is not the same as anything.
[[nodiscard]] bool isSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

} // namespace inferplan

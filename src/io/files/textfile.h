#pragma once

#include "core/units/units.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>

namespace inferplan {

/// Lets another thread follow a long read and stop it.
struct ReadProgress {
    std::stop_token stop;               ///< Makes the read throw InputError.
    std::function<void(double)> report; ///< Takes the share of the file that is read, on the thread that reads.
};

/// The part of a text file that is still to be read. It comes in pieces of whole lines, so that a long log is never in
/// memory at once. A copy reads on from the same place, independently.
class UnreadText {
public:
    UnreadText() = default; ///< Nothing is left to read.
    /// Takes a regular file that is not UTF-16 or UTF-32. Refuses one that is larger than `limit`.
    UnreadText(std::filesystem::path path, Bytes limit, ReadProgress progress);

    [[nodiscard]] bool empty() const { return m_offset >= m_size; }
    /// The next lines as UTF-8, of about this many bytes. Throws InputError.
    [[nodiscard]] std::string takeLines(std::size_t bytes = std::size_t{1} << 20U);
    /// The whole file from its start, for a format that cannot be read in pieces.
    [[nodiscard]] std::string wholeFile(Bytes limit) const;

private:
    std::filesystem::path m_path;
    ReadProgress m_progress;
    std::uintmax_t m_size = 0;
    std::uintmax_t m_offset = 0;
};

} // namespace inferplan

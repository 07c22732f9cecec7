#include "io/files/textfile.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "io/files/files.h"
#include "io/files/textdecoding.h"

#include <algorithm>
#include <fstream>
#include <numeric>

namespace inferplan {

UnreadText::UnreadText(std::filesystem::path path, Bytes limit, ReadProgress progress)
    : m_path(std::move(path)), m_progress(std::move(progress)), m_size(std::filesystem::file_size(m_path)) {
    if (static_cast<double>(m_size) > limit.value) {
        throw InputError(phrase("{}: the file is larger than the limit of {:g} MB. Import a shorter part of it.",
                                m_path.string(), limit.value / 1e6));
    }
}

std::string UnreadText::takeLines(std::size_t bytes) {
    constexpr std::size_t maxLineBytes = 64'000'000;
    if (m_progress.stop.stop_requested())
        throw InputError(phrase("{}: reading was cancelled.", m_path.string()));
    std::string piece(std::min<std::uintmax_t>(bytes, m_size - m_offset), '\0');
    std::ifstream file(m_path, std::ios::binary);
    if (!file.seekg(static_cast<std::streamoff>(m_offset)).read(piece.data(), std::ssize(piece)))
        throw InputError(phrase("{}: the file changed while it was being read. Import a copy.", m_path.string()));
    if (m_offset + piece.size() < m_size) {
        // A CR at the very end may be half of a CRLF.
        const std::size_t lineEnd = piece.find_last_of("\r\n", piece.size() - (piece.ends_with('\r') ? 2 : 1));
        if (lineEnd == std::string::npos && bytes < maxLineBytes)
            return takeLines(bytes * 4);
        piece.resize(lineEnd == std::string::npos ? piece.size() : lineEnd + 1);
    }
    m_offset += piece.size();
    if (m_progress.report)
        m_progress.report(static_cast<double>(m_offset) / static_cast<double>(m_size));
    // ASCII is UTF-8 already, and decoding it would add a third to a long log's time.
    const auto allBits = std::accumulate(piece.begin(), piece.end(), 0, std::bit_or());
    return (allBits & 0x80) == 0 ? piece : decodeText(piece);
}

std::string UnreadText::wholeFile(Bytes limit) const {
    return decodeText(readFile(m_path, limit));
}

} // namespace inferplan

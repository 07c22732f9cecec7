#include "io/table/rowreader.h"

#include "core/text/strings.h"

#include <algorithm>

namespace inferplan {
namespace {

constexpr bool isLineEnd(char c) {
    return c == '\n' || c == '\r';
}

/// Far more than any table has. It bounds the memory that one endless line can take.
constexpr std::size_t maxCells = 16'384;

} // namespace

bool RowReader::next() {
    for (readAhead(); m_at < m_text.size(); readAhead()) {
        readRow();
        if (!isDecoration())
            return true;
    }
    return false;
}

/// Keeps some text in hand beyond the next line, since a quoted cell may run over several lines.
void RowReader::readAhead() {
    constexpr std::size_t minAhead = std::size_t{1} << 16U;
    if (m_at + minAhead < m_text.size() || m_rest.empty())
        return;
    m_piece = std::make_shared<const std::string>(std::string(m_text.substr(std::min(m_at, m_text.size()))) +
                                                  m_rest.takeLines());
    m_text = *m_piece;
    m_at = 0;
}

void RowReader::readRow() {
    m_cells.clear();
    m_unescaped.clear();
    m_line = m_nextLine++;
    for (bool more = true; more; ++m_at) {
        while (m_at < m_text.size() && m_text[m_at] == ' ')
            ++m_at;
        const std::optional<std::string_view> quoted = readQuotedCell();
        const std::string_view cell = withoutBlanks(quoted ? *quoted : readPlainCell());
        if (m_cells.size() < maxCells)
            m_cells.push_back(cell);
        more = m_at < m_text.size() && !isLineEnd(m_text[m_at]);
    }
    if (m_at < m_text.size() && m_text[m_at - 1] == '\r' && m_text[m_at] == '\n')
        ++m_at;
    while (!m_cells.empty() && m_cells.back().empty())
        m_cells.pop_back();
}

bool RowReader::endsCell(std::size_t at) const {
    if (at >= m_text.size() || isLineEnd(m_text[at]))
        return true;
    if (m_separator == Separator::Gap)
        return m_text[at] == ' ' && at + 1 < m_text.size() && m_text[at + 1] == ' ';
    return m_text[at] == static_cast<char>(m_separator);
}

std::string_view RowReader::readPlainCell() {
    const std::size_t start = m_at;
    std::size_t end = start;
    // Most of a long log's time is spent here, so only the characters that could end a cell get the full test.
    const char mark = m_separator == Separator::Gap ? ' ' : static_cast<char>(m_separator);
    while (end < m_text.size() && ((m_text[end] != mark && !isLineEnd(m_text[end])) || !endsCell(end)))
        ++end;
    m_at = end;
    return m_text.substr(start, end - start);
}

std::optional<std::string_view> RowReader::readQuotedCell() {
    if (m_at >= m_text.size() || m_text[m_at] != '"')
        return std::nullopt;
    std::size_t close = m_text.find('"', m_at + 1);
    while (close != std::string_view::npos && m_text.substr(close).starts_with("\"\""))
        close = m_text.find('"', close + 2);
    if (close == std::string_view::npos)
        return std::nullopt;
    std::size_t end = close + 1;
    while (!endsCell(end) && m_text[end] == ' ')
        ++end;
    if (!endsCell(end))
        return std::nullopt;

    const std::string_view content = m_text.substr(m_at + 1, close - m_at - 1);
    m_at = end;
    m_nextLine += static_cast<std::size_t>(std::ranges::count(content, '\n'));
    if (!mentions(content, "\""))
        return content;
    std::string& unescaped = m_unescaped.emplace_back();
    for (std::size_t at = 0; at < content.size(); at += content[at] == '"' ? 2 : 1)
        unescaped += content[at];
    return unescaped;
}

bool RowReader::isDecoration() const {
    if (m_cells.empty() || m_cells.front().starts_with("```"))
        return true;
    return std::ranges::all_of(m_cells, [](std::string_view cell) {
        return std::ranges::all_of(cell, [](char c) { return c == '-' || c == '=' || c == ':' || c == '+'; });
    });
}

} // namespace inferplan

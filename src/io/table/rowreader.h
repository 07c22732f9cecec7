#pragma once

#include "io/files/textfile.h"

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace inferplan {

enum class Separator : char {
    None = '\0',
    Tab = '\t',
    Semicolon = ';',
    Bar = '|',
    Comma = ',',
    Gap = '\1', ///< Two spaces or more, as in aligned columns.
    Space = ' '
};

/// Cuts text into rows of cells, one row at a time. Quotes follow RFC 4180; a stray one is taken as text.
class RowReader {
public:
    /// Reads the text, which must outlive it, and then the `rest` of its file.
    RowReader(std::string_view text, Separator separator, UnreadText rest = {})
        : m_text(text), m_rest(std::move(rest)), m_separator(separator) {}

    /// Moves to the next row that holds anything. Code fences and rules such as |---|---| hold nothing.
    bool next();

    /// Without blanks or quotes around them, and without empty cells at the end. Valid until the next row.
    [[nodiscard]] const std::vector<std::string_view>& cells() const { return m_cells; }
    /// The line on which the row starts, from 1.
    [[nodiscard]] std::size_t line() const { return m_line; }

private:
    void readAhead();
    void readRow();
    std::string_view readPlainCell();
    std::optional<std::string_view> readQuotedCell();
    [[nodiscard]] bool endsCell(std::size_t at) const;
    [[nodiscard]] bool isDecoration() const;

    std::string_view m_text;
    UnreadText m_rest;
    std::shared_ptr<const std::string> m_piece; ///< What `m_text` shows once the first text is used up.
    Separator m_separator;
    std::size_t m_at = 0;
    std::size_t m_line = 0;
    std::size_t m_nextLine = 1;
    std::vector<std::string_view> m_cells;
    std::deque<std::string> m_unescaped; ///< Cells that had doubled quotes.
};

} // namespace inferplan

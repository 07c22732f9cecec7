#include "io/table/tablereader.h"

#include "i18n/phrase.h"

#include <algorithm>

namespace inferplan {

TableReader::TableReader(const Source& source) : TableReader(source, findStructure(source.text)) {}

TableReader::TableReader(const Source& source, TableStructure structure)
    : m_source(source), m_structure(std::move(structure)), m_rows(source.text, m_structure.separator, source.rest) {}

bool TableReader::has(CellKind kind) const {
    return std::ranges::find(columns(), kind, &TableColumn::kind) != columns().end();
}

Words TableReader::words(std::size_t column) const {
    return Words(columns().at(column).title + " " + columns().at(column).unit);
}

std::string TableReader::columnName(std::size_t column) const {
    const std::string& title = columns().at(column).title;
    return title.empty() ? phrase("column {}", column + 1) : title;
}

std::optional<std::size_t> TableReader::find(const std::function<bool(const Words&)>& accepts) const {
    for (std::size_t column = 0; column < columns().size(); ++column) {
        if (accepts(words(column)))
            return column;
    }
    return std::nullopt;
}

std::optional<std::size_t> TableReader::find(std::initializer_list<std::string_view> names) const {
    for (std::size_t column = 0; column < columns().size(); ++column) {
        if (Words(columns()[column].title).isAny(names))
            return column;
    }
    return std::nullopt;
}

bool TableReader::next() {
    while (m_rows.next()) {
        if (m_rows.line() >= m_structure.firstDataLine && !isRemark(m_rows.cells()) && !repeatsHeader())
            return true;
    }
    return false;
}

void TableReader::rewind() {
    m_rows = RowReader(m_source.text, m_structure.separator, m_source.rest);
}

/// As it does where several files were joined.
bool TableReader::repeatsHeader() const {
    for (std::size_t column = 0; column < columns().size(); ++column) {
        if (cell(column) != columns()[column].title)
            return false;
    }
    return hasHeader();
}

std::string_view TableReader::cell(std::size_t column) const {
    return column < m_rows.cells().size() ? m_rows.cells()[column] : std::string_view();
}

std::optional<CellNumber> TableReader::numberIfAny(std::size_t column) {
    if (m_rows.cells().size() > columns().size()) {
        m_source.refuse(line(), phrase("This row has {} cells, but the table has {} columns. If a number has a comma "
                                       "in it, put it in quotes or separate the columns with semicolons.",
                                       m_rows.cells().size(), columns().size()));
    }
    const std::optional<WrittenNumber> written = readNumber(cell(column));
    if (!written) {
        if (isMissingValue(cell(column)))
            return std::nullopt;
        refuseCell(column, phrase("is not a number. Write it in plain digits, such as 12.5."));
    }
    const bool comma = written->isAmbiguous() ? hasDecimalComma(column) : !written->withPoint;
    return CellNumber{comma ? *written->withComma : *written->withPoint, written->unit};
}

CellNumber TableReader::number(std::size_t column) {
    const std::optional<CellNumber> read = numberIfAny(column);
    if (!read)
        refuseCell(column, phrase("is not a number. Fill it in or remove the row."));
    return *read;
}

void TableReader::refuseCell(std::size_t column, const std::string& problem) const {
    const std::string content = cell(column).empty() ? phrase("The empty cell") : '"' + excerpt(cell(column)) + '"';
    m_source.refuse(line(), phrase("{} under \"{}\" {}", content, excerpt(columnName(column)), problem));
}

std::vector<TableReader::MarksSeen> TableReader::surveyMarks() const {
    std::vector<MarksSeen> marks(columns().size() + 1);
    for (TableReader table = fromStart(); table.next();) {
        for (std::size_t column = 0; column < columns().size(); ++column) {
            const std::optional<WrittenNumber> written = readNumber(table.cell(column));
            if (!written || (written->withPoint && written->withComma))
                continue;
            const auto seen = written->withPoint ? &MarksSeen::point : &MarksSeen::comma;
            marks[column].*seen = true;
            // Other columns speak only through a real decimal mark: 10.100.200.250 is no German number.
            if (mentions(table.cell(column), written->withPoint ? "." : ","))
                marks.back().*seen = true;
        }
    }
    return marks;
}

bool TableReader::hasDecimalComma(std::size_t column) {
    if (!m_source.hasAnswer(Doubt::Decimal)) {
        if (m_marks.empty())
            m_marks = surveyMarks();
        for (const MarksSeen& seen : {m_marks[column], m_marks.back()}) {
            if (seen.point != seen.comma)
                return seen.comma;
        }
        // Spreadsheets that group thousands with points also separate columns with semicolons.
        if (mentions(cell(column), ".") && m_structure.separator != Separator::Semicolon && !m_marks.back().comma)
            return false;
    }
    const WrittenNumber written = *readNumber(cell(column));
    return m_source.ask({Doubt::Decimal,
                         phrase("Is \"{}\" on line {} the number {} or {}?", cell(column), line(), *written.withPoint,
                                *written.withComma),
                         {{"point", phrase("{}: the decimal mark is a point", *written.withPoint)},
                          {"comma", phrase("{}: the decimal mark is a comma", *written.withComma)}}}) == 1;
}

} // namespace inferplan

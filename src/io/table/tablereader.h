#pragma once

#include "io/source/source.h"
#include "io/table/numbers.h"
#include "io/table/structure.h"

#include <functional>

namespace inferplan {

struct CellNumber {
    double value = 0;
    std::string_view unit; ///< The text after it. Valid until the next row.
};

/// Reads a table as people and spreadsheets save it, one row at a time. Every importer of tables goes through it.
/// The source must outlive it.
class TableReader {
public:
    explicit TableReader(const Source& source);

    [[nodiscard]] const Source& source() const { return m_source; }
    [[nodiscard]] bool hasHeader() const { return m_structure.hasHeader; }
    [[nodiscard]] const std::vector<TableColumn>& columns() const { return m_structure.columns; }
    [[nodiscard]] const std::vector<std::string>& titles() const { return m_structure.titles; }
    void setUnit(std::size_t column, std::string unit) { m_structure.columns.at(column).unit = std::move(unit); }
    [[nodiscard]] bool has(CellKind kind) const;
    /// The column's title followed by its unit.
    [[nodiscard]] Words words(std::size_t column) const;
    /// The title, or "column 2" without one.
    [[nodiscard]] std::string columnName(std::size_t column) const;
    /// The first column that `accepts`.
    [[nodiscard]] std::optional<std::size_t> find(const std::function<bool(const Words&)>& accepts) const;
    /// The first column with one of these names, as Words::isAny takes them.
    [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;

    /// Moves to the next row of data.
    bool next();
    /// Goes back to before the first row.
    void rewind();
    /// A reader of the same table that stands before the first row.
    [[nodiscard]] TableReader fromStart() const { return {m_source, m_structure}; }

    [[nodiscard]] std::size_t line() const { return m_rows.line(); }
    [[nodiscard]] std::string_view cell(std::size_t column) const;
    /// Empty for a missing value. Refuses other text, and asks when nothing in the file settles what "1,234" means.
    [[nodiscard]] std::optional<CellNumber> numberIfAny(std::size_t column);
    [[nodiscard]] CellNumber number(std::size_t column);

    /// Names the line, the column and the cell before the `problem`.
    [[noreturn]] void refuseCell(std::size_t column, const std::string& problem) const;

private:
    struct MarksSeen {
        bool point = false;
        bool comma = false;
    };

    TableReader(const Source& source, TableStructure structure);

    [[nodiscard]] bool repeatsHeader() const;
    [[nodiscard]] bool hasDecimalComma(std::size_t column);
    [[nodiscard]] std::vector<MarksSeen> surveyMarks() const;

    const Source& m_source;
    TableStructure m_structure;
    RowReader m_rows;
    std::vector<MarksSeen> m_marks; ///< Per column and then for the whole file, once a number has needed them.
};

} // namespace inferplan

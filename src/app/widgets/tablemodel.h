#pragma once

#include "app/widgets/wordfilter.h"
#include "present/section.h"

#include <QAbstractTableModel>

#include <set>

namespace inferplan {

/// [row][column]. A cell without a key sorts by its text, after those that have one.
using TableSortKeys = std::vector<std::vector<std::optional<double>>>;

/// Arranges the rows of a table in sections, and within those in groups that fold.
struct TableOutline {
    struct Place {
        std::size_t section = 0; ///< Rows are sorted only within their section.
        std::string group;       ///< A folded group shows only its first row.
        bool isHidden = false;
    };

    std::vector<Place> places;         ///< There is one for each row, or none at all.
    std::vector<std::string> headings; ///< There is one for each section. An empty one takes no line.
};

/// The lines that a DataTable shows: a Table's rows, filtered, sorted and grouped.
class TableModel final : public QAbstractTableModel {
public:
    struct Line {
        enum class Kind { Plain, Heading, Folded, Unfolded, Member };

        Kind kind = Kind::Plain;
        std::size_t row = 0;    ///< A heading has the first row of its section.
        std::size_t others = 0; ///< The first row of a group stands for so many more.
    };

    using QAbstractTableModel::QAbstractTableModel;

    void setTable(Table table, TableSortKeys keys, TableOutline outline);
    void setFilter(const QString& words);
    void setUnfolded(std::size_t row, bool isUnfolded);
    void foldAll();
    void sort(int column, Qt::SortOrder order) override;

    [[nodiscard]] const std::vector<Column>& columns() const { return m_table.columns; }
    [[nodiscard]] const std::vector<Line>& lines() const { return m_lines; }
    /// These pass the filter, and are in their order. They include the rows that are folded away.
    [[nodiscard]] const std::vector<std::size_t>& matchingRows() const { return m_matching; }
    [[nodiscard]] bool hasOutline() const { return !m_outline.places.empty(); }
    /// Returns the few longest texts that a column can show.
    [[nodiscard]] QStringList longestTexts(int column) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;

private:
    [[nodiscard]] QString textAt(std::size_t row, int column) const;
    [[nodiscard]] QString textOf(const Line& line, int column) const;
    [[nodiscard]] QString tooltipOf(std::size_t row) const;
    [[nodiscard]] QVariant alignmentOf(int column) const;
    [[nodiscard]] std::pair<std::size_t, std::string> groupOf(std::size_t row) const;
    void arrange();
    void sortMatching();
    void addGroupedLines();

    Table m_table;
    TableSortKeys m_keys;
    TableOutline m_outline;
    WordFilter m_filter;
    int m_sortColumn = -1;
    bool m_descending = false;
    std::set<std::pair<std::size_t, std::string>> m_unfolded;
    std::vector<std::size_t> m_matching;
    std::vector<Line> m_lines;
};

} // namespace inferplan

#pragma once

#include "app/widgets/tablemodel.h"

#include <QTableView>

namespace inferplan {

/// Shows a Table, sorted by a click on a heading and filtered by words. Rows keep the numbers that they have in it.
class DataTable : public QTableView {
    Q_OBJECT

public:
    using SortKeys = TableSortKeys;

    explicit DataTable(QWidget* parent = nullptr);

    /// Keeps the order, the filter, the folds and the scroll position while the columns stay the same.
    void showTable(Table table, SortKeys keys = {}, TableOutline outline = {});
    /// Keeps the rows that hold every word, in any letter case.
    void setFilter(const QString& words);
    /// Stops the table from scrolling sideways. When it is too narrow, it leaves out the columns of these titles, in
    /// this order, and then cuts the widest ones short.
    void fitWidthWithout(std::vector<std::string> dispensable);
    /// Goes back to the top, in the table's own order and with every group folded.
    void startOver();
    /// Unfolds the row's group if the row is folded away.
    void selectTableRow(std::size_t row);

    [[nodiscard]] std::optional<std::size_t> currentTableRow() const;
    /// Returns the rows that pass the filter, in the order shown. It includes those that are folded away.
    [[nodiscard]] std::vector<std::size_t> shownRows() const { return m_model->matchingRows(); }

signals:
    /// By a click or the Enter key.
    void rowChosen(std::size_t row);
    /// By a double click or the Enter key.
    void rowActivated(std::size_t row);
    void currentRowChanged();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] bool isOnFoldArrow(QPoint point) const;
    void setUnfolded(int line, bool isUnfolded);
    void spanHeadings();
    void measureColumns();
    void fitColumns();

    TableModel* m_model;
    std::vector<int> m_naturalWidths;
    std::optional<std::vector<std::string>> m_dispensable;
};

} // namespace inferplan

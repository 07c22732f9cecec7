#pragma once

#include "app/profile/timingdraft.h"

#include <QTableWidget>

namespace inferplan {

/// A grid of batch sizes and their times, which always ends in an empty row. Cells can be pasted from a spreadsheet.
class TimingGrid : public QTableWidget {
    Q_OBJECT

public:
    explicit TimingGrid(QWidget* parent = nullptr);

    /// Leaves the cells where they are if they already hold these rows.
    void showRows(const TypedTable& table);
    /// Returns the rows that are not empty.
    [[nodiscard]] TypedTable typedRows() const;

signals:
    /// Only ever by the user.
    void edited();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) override;

private:
    void addEditActions();
    void goToNextCell();
    [[nodiscard]] TypedRow rowAt(int row) const;
    void setCell(int row, int column, const QString& text);
    void keepEmptyRow();
    void copyCells() const;
    void pasteCells();
    void clearCells();
    void finishEdit();

    bool m_isFilling = false;
};

} // namespace inferplan

#include "app/profile/timinggrid.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>

#include <algorithm>
#include <map>

namespace inferplan {

TimingGrid::TimingGrid(QWidget* parent) : QTableWidget(0, 2, parent) {
    setHorizontalHeaderLabels({tr("Batch size"), tr("Time of a batch (ms)")});
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setSectionsClickable(false);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setStretchLastSection(true);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    setSelectionMode(ContiguousSelection);
    setTabKeyNavigation(false); // Tab still moves on from a cell that is being typed in.
    addEditActions();
    keepEmptyRow();
    connect(this, &QTableWidget::cellChanged, this, [this] {
        if (!m_isFilling)
            finishEdit();
    });
}

void TimingGrid::addEditActions() {
    addAction(tr("&Copy"), QKeySequence::Copy, this, &TimingGrid::copyCells);
    addAction(tr("&Paste"), QKeySequence::Paste, this, &TimingGrid::pasteCells);
    addAction(tr("C&lear"), QKeySequence::Delete, this, &TimingGrid::clearCells);
    for (QAction* action : actions())
        action->setShortcutContext(Qt::WidgetShortcut);
    setContextMenuPolicy(Qt::ActionsContextMenu);
}

void TimingGrid::showRows(const TypedTable& table) {
    if (table == typedRows())
        return;
    setRowCount(0);
    for (int row = 0; row < std::ssize(table); ++row) {
        setCell(row, 0, table[row].batch);
        setCell(row, 1, table[row].time);
    }
    keepEmptyRow();
}

TypedTable TimingGrid::typedRows() const {
    TypedTable table;
    for (int row = 0; row < rowCount(); ++row) {
        if (rowAt(row) != TypedRow{})
            table.push_back(rowAt(row));
    }
    return table;
}

void TimingGrid::keyPressEvent(QKeyEvent* event) {
    // Enter goes on to the next cell, instead of closing the dialog. From a cell's editor it does so as that closes.
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        QTableWidget::keyPressEvent(event);
    else if (state() != EditingState)
        goToNextCell();
}

void TimingGrid::closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) {
    QTableWidget::closeEditor(editor, hint);
    if (hint == QAbstractItemDelegate::SubmitModelCache) // The delegate gives this hint for Enter.
        goToNextCell();
}

void TimingGrid::goToNextCell() {
    setCurrentIndex(moveCursor(MoveNext, Qt::NoModifier));
}

TypedRow TimingGrid::rowAt(int row) const {
    const auto textAt = [this, row](int column) { return model()->index(row, column).data().toString().trimmed(); };
    return {textAt(0), textAt(1)};
}

void TimingGrid::setCell(int row, int column, const QString& text) {
    const QScopedValueRollback filling(m_isFilling, true);
    setRowCount(std::max(rowCount(), row + 1));
    model()->setData(model()->index(row, column), text);
}

void TimingGrid::keepEmptyRow() {
    constexpr int minRows = 4;
    const bool isFull = rowCount() > 0 && rowAt(rowCount() - 1) != TypedRow{};
    setRowCount(std::max(minRows, rowCount() + (isFull ? 1 : 0)));
}

void TimingGrid::copyCells() const {
    std::map<int, QStringList> rows;
    QModelIndexList cells = selectedIndexes();
    std::ranges::sort(cells, {}, &QModelIndex::column);
    for (const QModelIndex& cell : cells)
        rows[cell.row()].append(cell.data().toString());
    QString text;
    for (const auto& [row, texts] : rows)
        text += texts.join(u'\t') + u'\n';
    QGuiApplication::clipboard()->setText(text);
}

void TimingGrid::pasteCells() {
    const TypedTable pasted = pastedTable(QGuiApplication::clipboard()->text(), currentColumn() < 1);
    const bool isOneColumn = std::ranges::all_of(pasted, &QString::isEmpty, &TypedRow::time);
    int row = selectedRanges().isEmpty() ? std::max(currentRow(), 0) : selectedRanges().constFirst().topRow();
    for (const TypedRow& cells : pasted) {
        setCell(row, isOneColumn ? std::max(currentColumn(), 0) : 0, cells.batch);
        if (!isOneColumn)
            setCell(row, 1, cells.time);
        ++row;
    }
    finishEdit();
}

void TimingGrid::clearCells() {
    for (const QModelIndex& cell : selectedIndexes())
        setCell(cell.row(), cell.column(), {});
    finishEdit();
}

void TimingGrid::finishEdit() {
    keepEmptyRow();
    emit edited();
}

} // namespace inferplan

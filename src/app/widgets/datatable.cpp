#include "app/widgets/datatable.h"

#include "app/widgets/qttext.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <algorithm>
#include <numeric>

namespace inferplan {
namespace {

using LineKind = TableModel::Line::Kind;

constexpr int foldArrowWidth = 20;
constexpr int cellPadding = 14;

bool leadsGroup(const TableModel::Line& line) {
    return line.kind == LineKind::Folded || line.kind == LineKind::Unfolded;
}

/// Draws the first column of an outline: a group's arrow, its name, and how many more rows it has.
class GroupDelegate final : public QStyledItemDelegate {
public:
    explicit GroupDelegate(TableModel& rows) : QStyledItemDelegate(&rows), m_rows(rows) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const TableModel::Line& line = m_rows.lines().at(index.row());
        if (!m_rows.hasOutline() || line.kind == LineKind::Heading) {
            QStyledItemDelegate::paint(painter, option, index);
            return;
        }
        const QStyle& style = *option.widget->style();
        style.drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
        if (line.kind == LineKind::Member)
            return;
        const auto ink = option.state.testFlag(QStyle::State_Selected) ? QPalette::HighlightedText : QPalette::Text;
        const QRect textArea = option.rect.adjusted(foldArrowWidth, 0, 0, 0);
        const QString count = leadsGroup(line) ? QString("  +%1").arg(line.others) : QString();
        const int room = textArea.width() - option.fontMetrics.horizontalAdvance(count);
        const QString name = option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, room);
        painter->save();
        painter->setPen(option.palette.color(ink));
        painter->drawText(textArea, Qt::AlignVCenter, name);
        painter->setOpacity(0.6);
        painter->drawText(textArea.adjusted(option.fontMetrics.horizontalAdvance(name), 0, 0, 0), Qt::AlignVCenter,
                          count);
        if (leadsGroup(line)) {
            painter->setRenderHint(QPainter::Antialiasing);
            painter->translate(option.rect.left() + 10, option.rect.center().y() + 1);
            painter->rotate(line.kind == LineKind::Unfolded ? 90 : 0);
            painter->setBrush(option.palette.color(ink));
            painter->drawPolygon(QPolygon{{-2, -4}, {3, 0}, {-2, 4}});
        }
        painter->restore();
    }

private:
    const TableModel& m_rows;
};

} // namespace

DataTable::DataTable(QWidget* parent) : QTableView(parent), m_model(new TableModel(this)) {
    setModel(m_model);
    setItemDelegateForColumn(0, new GroupDelegate(*m_model));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setSortIndicatorClearable(true);
    setSortingEnabled(true);
    connect(m_model, &QAbstractItemModel::modelReset, this, &DataTable::spanHeadings);
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &DataTable::measureColumns);
    connect(this, &QTableView::clicked, this, [this] {
        if (const auto row = currentTableRow())
            emit rowChosen(*row);
    });
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, &DataTable::currentRowChanged);
    connect(m_model, &QAbstractItemModel::modelReset, this, &DataTable::currentRowChanged);
}

void DataTable::showTable(Table table, SortKeys keys, TableOutline outline) {
    const bool sameColumns = std::ranges::equal(table.columns, m_model->columns(), {}, &Column::title, &Column::title);
    const int scrolled = sameColumns ? verticalScrollBar()->value() : 0;
    m_model->setTable(std::move(table), std::move(keys), std::move(outline));
    if (!sameColumns)
        sortByColumn(-1, Qt::AscendingOrder);
    measureColumns();
    verticalScrollBar()->setValue(scrolled);
}

void DataTable::setFilter(const QString& words) {
    m_model->setFilter(words);
    measureColumns();
}

void DataTable::fitWidthWithout(std::vector<std::string> dispensable) {
    m_dispensable = std::move(dispensable);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    measureColumns();
}

void DataTable::startOver() {
    m_model->foldAll();
    sortByColumn(-1, Qt::AscendingOrder);
    scrollToTop();
}

void DataTable::selectTableRow(std::size_t row) {
    if (std::ranges::count(m_model->matchingRows(), row) == 0)
        return;
    const auto lineOfRow = [this, row] {
        return std::ranges::find_if(m_model->lines(), [row](const TableModel::Line& line) {
            return line.row == row && line.kind != LineKind::Heading;
        });
    };
    if (lineOfRow() == m_model->lines().end())
        m_model->setUnfolded(row, true);
    selectRow(static_cast<int>(lineOfRow() - m_model->lines().begin()));
}

std::optional<std::size_t> DataTable::currentTableRow() const {
    const QModelIndex current = currentIndex();
    if (!current.isValid() || current.row() >= std::ssize(m_model->lines()))
        return std::nullopt;
    const TableModel::Line& line = m_model->lines()[current.row()];
    return line.kind == LineKind::Heading ? std::nullopt : std::optional(line.row);
}

bool DataTable::isOnFoldArrow(QPoint point) const {
    const QModelIndex index = indexAt(point);
    return index.isValid() && point.x() < foldArrowWidth && leadsGroup(m_model->lines().at(index.row()));
}

void DataTable::setUnfolded(int line, bool isUnfolded) {
    const int scrolled = verticalScrollBar()->value();
    m_model->setUnfolded(m_model->lines().at(line).row, isUnfolded);
    verticalScrollBar()->setValue(scrolled);
    selectRow(line);
}

void DataTable::keyPressEvent(QKeyEvent* event) {
    const std::optional<std::size_t> row = currentTableRow();
    const int key = event->key();
    if (row && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        emit rowChosen(*row);
        emit rowActivated(*row);
    } else if (row && (key == Qt::Key_Left || key == Qt::Key_Right) &&
               leadsGroup(m_model->lines()[currentIndex().row()])) {
        setUnfolded(currentIndex().row(), key == Qt::Key_Right);
    } else {
        QTableView::keyPressEvent(event);
    }
}

void DataTable::mousePressEvent(QMouseEvent* event) {
    if (!isOnFoldArrow(event->pos())) {
        QTableView::mousePressEvent(event);
        return;
    }
    const int line = indexAt(event->pos()).row();
    setUnfolded(line, m_model->lines().at(line).kind == LineKind::Folded);
}

void DataTable::mouseDoubleClickEvent(QMouseEvent* event) {
    if (isOnFoldArrow(event->pos())) {
        mousePressEvent(event);
        return;
    }
    QTableView::mouseDoubleClickEvent(event);
    const std::optional<std::size_t> row = currentTableRow();
    if (row && event->button() == Qt::LeftButton && indexAt(event->pos()).isValid())
        emit rowActivated(*row);
}

void DataTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    if (m_dispensable)
        fitColumns();
}

void DataTable::spanHeadings() {
    clearSpans();
    for (int line = 0; line < std::ssize(m_model->lines()); ++line) {
        if (m_model->lines()[line].kind == LineKind::Heading)
            setSpan(line, 0, 1, model()->columnCount());
    }
}

void DataTable::measureColumns() {
    const QFontMetrics metrics = fontMetrics();
    m_naturalWidths.clear();
    for (int column = 0; column < model()->columnCount(); ++column) {
        int widest = 0;
        for (const QString& text : m_model->longestTexts(column))
            widest = std::max(widest, metrics.horizontalAdvance(text));
        if (column == 0 && m_model->hasOutline())
            widest += foldArrowWidth + metrics.horizontalAdvance(" +00");
        const int arrow = column == horizontalHeader()->sortIndicatorSection() ? foldArrowWidth : 0;
        const int title = horizontalHeader()->fontMetrics().horizontalAdvance(toQt(m_model->columns()[column].title));
        m_naturalWidths.push_back(
            std::max(std::min(widest, metrics.averageCharWidth() * (m_dispensable ? 38 : 48)), title + arrow) +
            cellPadding);
    }
    fitColumns();
}

void DataTable::fitColumns() {
    std::vector<int> widths = m_naturalWidths;
    if (std::ssize(widths) != model()->columnCount() || widths.empty())
        return;
    const auto excess = [&] { return std::reduce(widths.begin(), widths.end()) - viewport()->width(); };
    if (m_dispensable) {
        for (const std::string& title : *m_dispensable) {
            const auto column = std::ranges::find(m_model->columns(), title, &Column::title);
            if (column != m_model->columns().end() && excess() > 0)
                widths[column - m_model->columns().begin()] = 0;
        }
        for (int over = excess(); over > 0; --over)
            --*std::ranges::max_element(widths);
        const auto shown = static_cast<int>(std::ranges::count_if(widths, [](int each) { return each > 0; }));
        const int spare = -excess() / std::max(shown, 1);
        std::ranges::transform(widths, widths.begin(), [spare](int each) { return each > 0 ? each + spare : 0; });
    }
    for (int column = 0; column < std::ssize(widths); ++column) {
        setColumnHidden(column, widths[column] == 0);
        if (widths[column] > 0)
            setColumnWidth(column, widths[column]);
    }
}

} // namespace inferplan

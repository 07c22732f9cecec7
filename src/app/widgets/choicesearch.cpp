#include "app/widgets/choicesearch.h"

#include "app/widgets/wordfilter.h"

#include <QComboBox>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QScreen>
#include <QVBoxLayout>

namespace inferplan {

ChoiceSearch::ChoiceSearch(QComboBox& box, const QString& typed)
    : QFrame(&box, Qt::Popup),
      m_search(new QLineEdit(this)),
      m_items(new QListWidget(this)),
      m_choiceCount(box.count()) {
    setAttribute(Qt::WA_DeleteOnClose);
    setFrameShape(StyledPanel);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 4, 4, 4);
    column->setSpacing(4);
    column->addWidget(m_search);
    column->addWidget(m_items);
    m_search->setPlaceholderText(tr("Type to search"));
    m_search->setAccessibleName(tr("Search the list"));
    m_search->installEventFilter(this);
    m_items->setSpacing(2);
    m_items->setFocusPolicy(Qt::NoFocus);
    m_items->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (int index = 0; index < m_choiceCount; ++index)
        m_items->addItem(box.itemText(index));
    m_items->addItem(tr("Nothing matches"));
    m_items->item(m_choiceCount)->setFlags(Qt::NoItemFlags);
    m_items->setRowHidden(m_choiceCount, true);
    connect(m_search, &QLineEdit::textChanged, this, &ChoiceSearch::narrow);
    connect(m_items, &QListWidget::itemClicked, this, [this](const QListWidgetItem* item) {
        if (item->isSelected())
            pick();
    });

    placeBelow(box);
    show();
    m_items->setCurrentRow(box.currentIndex());
    m_items->scrollToItem(m_items->currentItem(), QAbstractItemView::PositionAtCenter);
    m_search->setText(typed);
    m_search->setFocus();
}

void ChoiceSearch::placeBelow(const QComboBox& box) {
    const QRect room = box.screen()->availableGeometry();
    QRect place(box.mapToGlobal(QPoint(0, box.height())),
                QSize(std::clamp(m_items->sizeHintForColumn(0) + 40, std::min(box.width(), 600), 600),
                      std::min(m_items->sizeHintForRow(0) * 24, room.height() / 2)));
    if (place.bottom() > room.bottom())
        place.moveBottom(place.top() - box.height());
    place.moveRight(std::min(place.right(), room.right()));
    setGeometry(place);
}

void ChoiceSearch::narrow(const QString& typed) {
    const WordFilter filter(typed);
    int first = -1;
    for (int row = 0; row < m_choiceCount; ++row) {
        const bool passes = filter.passes(m_items->item(row)->text());
        m_items->setRowHidden(row, !passes);
        if (passes && first < 0)
            first = row;
    }
    m_items->setRowHidden(m_choiceCount, first >= 0);
    m_items->setCurrentRow(first);
}

void ChoiceSearch::pick() {
    const int row = m_items->currentRow();
    if (row < 0 || row >= m_choiceCount)
        return;
    close();
    emit picked(row);
}

bool ChoiceSearch::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress)
        return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter)
        pick();
    else if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown)
        QCoreApplication::sendEvent(m_items, event);
    else
        return false;
    return true;
}

void ChoiceSearch::mousePressEvent(QMouseEvent* event) {
    // A click on the box closes the list, and must not open it again.
    const QWidget& box = *parentWidget();
    setAttribute(Qt::WA_NoMouseReplay, box.rect().contains(box.mapFromGlobal(event->globalPosition().toPoint())));
    QFrame::mousePressEvent(event);
}

} // namespace inferplan

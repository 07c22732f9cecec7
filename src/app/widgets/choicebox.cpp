#include "app/widgets/choicebox.h"

#include "app/widgets/qttext.h"
#include "core/text/names.h"

#include "app/widgets/choicesearch.h"
#include <QAbstractItemView>
#include <QKeyEvent>
#include <QStylePainter>

namespace inferplan {

ChoiceBox::ChoiceBox(QWidget* parent) : QComboBox(parent) {
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(6);
    setMaxVisibleItems(20);
    connect(this, &QComboBox::activated, this, [this] { emit chosen(currentId()); });
}

void ChoiceBox::showChoices(Choices choices, const std::string& current) {
    const auto isCurrent = [&](const Choice& choice) { return equalsIgnoringCase(choice.id, current); };
    if (std::ranges::none_of(choices, isCurrent))
        choices.push_back({current, toQt(current)});
    if (choices != m_choices) {
        m_choices = std::move(choices);
        clear();
        for (const Choice& choice : m_choices)
            addItem(choice.label, toQt(choice.id));
    }
    setCurrentIndex(static_cast<int>(std::ranges::find_if(m_choices, isCurrent) - m_choices.begin()));
}

std::string ChoiceBox::currentId() const {
    return currentData().toString().toStdString();
}

bool ChoiceBox::isLong() const {
    return count() > maxVisibleItems();
}

void ChoiceBox::search(const QString& typed) {
    // The box may get another list while the search is open, and then the item is found again by its id.
    connect(new ChoiceSearch(*this, typed), &ChoiceSearch::picked, this, [this, choices = m_choices](int index) {
        if (const int current = findData(toQt(choices.at(index).id)); current >= 0) {
            setCurrentIndex(current);
            emit activated(current);
        }
    });
    QComboBox::hidePopup(); // This lets go of the arrow, which a click has pressed.
}

void ChoiceBox::keyPressEvent(QKeyEvent* event) {
    const QString typed = event->text();
    const bool isShortcut = event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier);
    if (isLong() && !isShortcut && !typed.isEmpty() && typed.front().isLetterOrNumber())
        search(typed);
    else
        QComboBox::keyPressEvent(event);
}

void ChoiceBox::showPopup() {
    if (isLong()) {
        search({});
        return;
    }
    view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 32, 600));
    QComboBox::showPopup();
}

void ChoiceBox::paintEvent(QPaintEvent* /*event*/) {
    QStylePainter painter(this);
    QStyleOptionComboBox option;
    initStyleOption(&option);
    const QRect field = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
    // What follows a wide gap is detail for the open list.
    option.currentText =
        fontMetrics().elidedText(option.currentText.section("   ", 0, 0), Qt::ElideRight, field.width());
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

} // namespace inferplan

#include "app/summary/cardview.h"

#include "app/widgets/qttext.h"
#include "ui_cardview.h"

#include <QLabel>

namespace inferplan {
namespace {

// These widths are in digits of the font.
constexpr int widthForFourFigures = 56;
constexpr int widthForBasis = 42;
constexpr int widthForLongButtons = 54;

void showFact(TextLabel& label, const Fact& fact, bool isBrief = false) {
    const bool isShortened = isBrief && !fact.brief.empty();
    label.setText(toQt(isShortened ? fact.brief : fact.text));
    label.setTone(fact.tone);
    label.setExplanation(toQt(isShortened ? fact.text + "\n" + fact.tooltip : fact.tooltip));
}

} // namespace

CardView::CardView(QWidget* parent) : Surface(parent), m_ui(std::make_unique<Ui::CardView>()) {
    m_ui->setupUi(this);
    m_ui->cardLayout->setSizeConstraint(QLayout::SetNoConstraint);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (TextLabel* label : {m_ui->line2, m_ui->fact0, m_ui->pinned})
        label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    m_pins = {m_ui->pin0, m_ui->pin1, m_ui->pin2, m_ui->pin3, m_ui->pin4};
    QFont small = font();
    small.setPixelSize(qRound(QFontInfo(font()).pixelSize() * 0.9));
    for (QToolButton* button : findChildren<QToolButton*>()) {
        button->setFont(small);
        button->setFixedHeight(fontMetrics().height() + 3);
    }
    for (std::size_t index = 0; index < m_pins.size(); ++index) {
        m_pins.at(index)->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
        m_pins.at(index)->setMinimumWidth(1);
        connect(m_pins.at(index), &QToolButton::clicked, this,
                [this, index] { emit unpinRequested(m_card.pins.at(index).kind); });
    }
    connect(m_ui->hold, &QToolButton::clicked, this, &CardView::holdToggled);
    connect(m_ui->more, &QToolButton::clicked, this, &CardView::showDetails);
    showCard({});
}

CardView::~CardView() = default;

void CardView::showCard(Card card, std::optional<bool> isHeld) {
    m_card = std::move(card);
    m_ui->hold->setVisible(isHeld.has_value());
    m_ui->hold->setChecked(isHeld.value_or(false));
    arrange();
}

void CardView::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

bool CardView::isNarrowerThan(int digits) const {
    return width() < digits * fontMetrics().horizontalAdvance(u'0');
}

void CardView::arrange() {
    const bool isNarrow = isNarrowerThan(widthForLongButtons);
    setAccent(m_card.role, m_card.recommended);
    setAccessibleName(toQt(m_card.title));
    m_ui->title->setText(toQt(m_card.title));
    if (m_card.role != Role::Neutral)
        m_ui->title->setRole(m_card.role);
    showFact(*m_ui->status, m_card.status, isNarrow);
    showFact(*m_ui->basis, m_card.basis);
    m_ui->basis->setVisible(!isNarrowerThan(widthForBasis));
    const QString hold = isNarrow ? tr("Hold") : tr("Hold fleet");
    m_ui->hold->setText(m_ui->hold->isChecked() ? tr("Let go") : hold);
    m_ui->more->setText(isNarrowerThan(widthForBasis) ? tr("…") : tr("Details"));
    m_ui->more->setVisible(!m_card.details.empty());
    m_ui->emptyMessage->setText(toQt(m_card.emptyMessage));
    m_ui->emptyMessage->setVisible(!m_card.emptyMessage.empty());
    m_ui->details->setVisible(m_card.emptyMessage.empty());

    const int room = m_ui->cardLayout->contentsMargins().left() + m_ui->cardLayout->contentsMargins().right();
    showFact(*m_ui->fleet, m_card.fleet, m_ui->fleet->widthOf(toQt(m_card.fleet.text)) > width() - room);
    showFigures();
    showFacts(*m_ui->fact0, m_card.facts[0], *m_ui->fact1, m_card.facts[1]);
    showFact(*m_ui->fact2, m_card.facts[2], m_ui->fact2->widthOf(toQt(m_card.facts[2].text)) > width() - room);
    showPins();

    const QMargins margins = m_ui->cardLayout->contentsMargins();
    const int rowHeight = std::max(m_ui->status->sizeHint().height(), m_ui->more->maximumHeight());
    m_ui->detailsLayout->invalidate();
    setFixedHeight(margins.top() + margins.bottom() + 2 * rowHeight + 2 * m_ui->cardLayout->spacing() +
                   m_ui->detailsLayout->sizeHint().height());
}

void CardView::showFigures() {
    const bool hasRoom = !isNarrowerThan(widthForFourFigures);
    const std::pair<TextLabel*, TextLabel*> labels[] = {{m_ui->value0, m_ui->label0},
                                                        {m_ui->value1, m_ui->label1},
                                                        {m_ui->value2, m_ui->label2},
                                                        {m_ui->value3, m_ui->label3}};
    for (int index = 0; index < std::ssize(m_card.figures); ++index) {
        const auto& [value, label, fact] = m_card.figures.at(index);
        const bool isLarge = hasRoom || index < 2;
        showFact(*labels[index].first, {value, fact.tooltip, fact.tone});
        showFact(*labels[index].second, {label, fact.tooltip});
        labels[index].first->setVisible(isLarge);
        labels[index].second->setVisible(isLarge);
        m_ui->figureGrid->setColumnStretch(index, static_cast<int>(isLarge) * (index == 1 ? 5 : 4));
        // A long number shrinks to fit, but only so far.
        const int needed =
            std::max(labels[index].second->widthOf(toQt(label)), labels[index].first->widthOf(toQt(value)) * 2 / 3);
        m_ui->figureGrid->setColumnMinimumWidth(index, isLarge ? needed : 0);
    }
    m_ui->narrowRow->setVisible(!hasRoom);
    showFacts(*m_ui->line2, m_card.figures[2].fact, *m_ui->line3, m_card.figures[3].fact);
}

/// Two facts share a line. The first is shortened where they would not fit, and then the second.
void CardView::showFacts(TextLabel& first, const Fact& left, TextLabel& second, const Fact& right) {
    const QMargins margins = m_ui->cardLayout->contentsMargins();
    const int room = width() - margins.left() - margins.right() - m_ui->queueRow->spacing();
    const int rightWidth = second.widthOf(toQt(right.text));
    showFact(first, left, first.widthOf(toQt(left.text)) + rightWidth > room);
    const int leftWidth = first.widthOf(first.text());
    showFact(second, right, leftWidth + rightWidth > room);
    // Where there is room, the second fact stands under the first figure of the right half.
    const int column = isNarrowerThan(widthForFourFigures)
                           ? room * 4 / 9
                           : (room - 2 * m_ui->queueRow->spacing()) * 9 / 17 + m_ui->queueRow->spacing();
    first.setFixedWidth(std::max(leftWidth, std::min(column, room - second.widthOf(second.text()))));
}

void CardView::showPins() {
    QString caption = m_card.pins.empty() ? tr("Nothing is pinned.") : tr("Pinned:");
    if (m_card.role == Role::Neutral)
        caption = m_card.title.empty() ? QString() : tr("This is the fleet that you entered.");
    int needed = m_ui->pinned->widthOf(caption);
    for (std::size_t index = 0; index < m_pins.size(); ++index) {
        QToolButton& button = *m_pins.at(index);
        button.setVisible(index < m_card.pins.size());
        if (index >= m_card.pins.size())
            continue;
        const Pin& pin = m_card.pins[index];
        button.setText(menuText(toQt(pin.text)) + QString(" ✕"));
        button.setAccessibleName(tr("Unpin %1").arg(toQt(pin.text)));
        button.setToolTip(plainTooltip(tr("%1 Click to take this pin off.").arg(toQt(pin.meaning))));
        needed += button.sizeHint().width() + m_ui->pinRow->spacing();
    }
    m_ui->pinned->setText(caption);
    m_ui->pinned->setFixedWidth(m_ui->pinned->widthOf(caption));
    m_ui->pinned->setVisible(m_card.pins.empty() || needed < width() - 2 * m_ui->cardLayout->contentsMargins().left());
}

void CardView::showDetails() {
    QString rows;
    for (const auto& [name, formula, result] : m_card.details) {
        rows +=
            QString(
                "<tr><td nowrap>%1</td><td nowrap align=right>&nbsp;<b>%2</b>&nbsp;&nbsp;</td><td nowrap>%3</td></tr>")
                .arg(toQt(name).toHtmlEscaped(), toQt(result).toHtmlEscaped(), toQt(formula).toHtmlEscaped());
    }
    auto* popup = new QFrame(this, Qt::Popup);
    popup->setAttribute(Qt::WA_DeleteOnClose);
    popup->setFrameShape(QFrame::Box);
    auto* label = new QLabel(QString("<b>%1</b><table cellpadding=1 cellspacing=0>%2</table>")
                                 .arg(toQt(m_card.fleet.text + ", " + m_card.basis.text).toHtmlEscaped(), rows));
    label->setObjectName("cardDetails");
    (new QVBoxLayout(popup))->addWidget(label);
    popup->adjustSize();
    const QRect frame = window()->geometry();
    const QPoint corner = m_ui->more->mapToGlobal(m_ui->more->rect().bottomRight());
    popup->move(std::max(frame.left(), corner.x() - popup->width()),
                std::max(frame.top(), std::min(corner.y(), frame.bottom() - popup->height())));
    popup->show();
}

} // namespace inferplan

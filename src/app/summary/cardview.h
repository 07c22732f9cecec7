#pragma once

#include "app/widgets/surface.h"
#include "present/plan/cards.h"

#include <memory>

class QToolButton;

namespace inferplan {

namespace Ui {
class CardView;
}
class TextLabel;

/// One fleet of the comparison. Its height depends only on its width, so that nothing moves during a drag.
class CardView : public Surface {
    Q_OBJECT

public:
    explicit CardView(QWidget* parent = nullptr);
    ~CardView() override;

    /// `isHeld` is empty for a fleet that cannot be held.
    void showCard(Card card, std::optional<bool> isHeld = std::nullopt);

signals:
    void holdToggled(bool isHeld);
    void unpinRequested(inferplan::Pin::Kind kind);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] bool isNarrowerThan(int digits) const;
    void arrange();
    void showFigures();
    void showFacts(TextLabel& first, const Fact& left, TextLabel& second, const Fact& right);
    void showPins();
    void showDetails();

    std::unique_ptr<Ui::CardView> m_ui;
    std::array<QToolButton*, 5> m_pins{};
    Card m_card;
};

} // namespace inferplan

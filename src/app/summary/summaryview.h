#pragma once

#include "core/scenario/scenario.h"

#include <QWidget>

#include <memory>

namespace inferplan {

namespace Ui {
class SummaryView;
}

class PlanService;

/// The verdict, the cards and one line of notes.
class SummaryView : public QWidget {
    Q_OBJECT

public:
    SummaryView(PlanService& plans, QAction* pinAction, QWidget* parent = nullptr);
    ~SummaryView() override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void showAnswer();
    void showWarnings();
    void showWait();
    void showFailure(const QString& message);
    void fitVerdict();
    void hold(Side side, bool isHeld);

    std::unique_ptr<Ui::SummaryView> m_ui;
    PlanService& m_plans;
    QString m_command;
    /// These are the pins from before each side was held, which come back when it is let go.
    std::array<std::optional<std::pair<SideChoice, Preprocessing>>, enumCount<Side>> m_pinsBeforeHold;
};

} // namespace inferplan

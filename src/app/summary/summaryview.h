#pragma once

#include <QTimer>
#include <QWidget>

#include <memory>

namespace inferplan {

namespace Ui {
class SummaryView;
}

class PlanService;

/// The verdict, the two cards and the warnings.
class SummaryView : public QWidget {
    Q_OBJECT

public:
    SummaryView(PlanService& plans, QAction* pinAction, QWidget* parent = nullptr);
    ~SummaryView() override;

    /// How many warnings show without being asked for.
    void setWarningRows(int rows);

private:
    void showAnswer();
    void showWarnings();
    void showWait();
    void showFailure(const QString& message);
    void holdHeight();

    std::unique_ptr<Ui::SummaryView> m_ui;
    PlanService& m_plans;
    QString m_command;
    QTimer m_settle;
};

} // namespace inferplan

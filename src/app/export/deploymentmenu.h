#pragma once

#include <QMenu>

namespace inferplan {

class PlanService;
enum class Side;

/// Exports either side's plan as settings for Triton and Kubernetes.
class DeploymentMenu : public QMenu {
    Q_OBJECT

public:
    DeploymentMenu(PlanService& plans, QWidget* window);

signals:
    void exported(const QString& message);

private:
    void labelActions();
    void askToExport(Side side);

    PlanService& m_plans;
};

} // namespace inferplan

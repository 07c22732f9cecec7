#include "app/export/deploymentmenu.h"

#include "app/export/deploymentdialog.h"
#include "app/planning/planservice.h"
#include "app/widgets/qttext.h"
#include "present/labels.h"

namespace inferplan {

DeploymentMenu::DeploymentMenu(PlanService& plans, QWidget* window)
    : QMenu(tr("Export &Deployment"), window), m_plans(plans) {
    for (const Side side : {Side::Cpu, Side::Gpu})
        addAction({}, this, [this, side] { askToExport(side); });
    labelActions();
    connect(this, &QMenu::aboutToShow, this, &DeploymentMenu::labelActions);
}

void DeploymentMenu::labelActions() {
    const auto overview = m_plans.overview();
    for (const Side side : {Side::Cpu, Side::Gpu}) {
        QAction* action = actions().at(static_cast<int>(side));
        const bool recommended = overview && overview->comparison.recommended == side;
        action->setText((recommended ? tr("&%1 Plan (Recommended)…") : tr("&%1 Plan…")).arg(toQt(displayName(side))));
        action->setEnabled(!overview || overview->comparison.side(side).has_value());
    }
}

void DeploymentMenu::askToExport(Side side) {
    DeploymentDialog dialog(m_plans.document(), side, parentWidget());
    connect(&dialog, &DeploymentDialog::exported, this, &DeploymentMenu::exported);
    dialog.exec();
}

} // namespace inferplan

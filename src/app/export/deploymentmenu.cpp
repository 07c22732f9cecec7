#include "app/export/deploymentmenu.h"

#include "app/document/document.h"
#include "app/planning/planservice.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/qttext.h"
#include "io/builtin/builtin.h"
#include "io/export/exportfolder.h"
#include "present/deployment/guide.h"
#include "present/format.h"
#include "present/labels.h"

#include <QMessageBox>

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
    const QString folder = askFolder(parentWidget(), tr("Folder for the Triton and Kubernetes Settings"));
    if (!folder.isEmpty())
        exportTo(folder, side);
}

bool DeploymentMenu::exportTo(const QString& folder, Side side) {
    bool written = false;
    attempt(parentWidget(), tr("Export Deployment"), [&] {
        Planner planner(m_plans.catalog(), builtinCalibration());
        const Deployment deployment = deploymentOf(planner, m_plans.document().scenario(), side);
        const std::vector<ExportFile> files = exportFiles(deployment, deploymentGuide(deployment), toPath(folder));
        if (!std::ranges::all_of(files,
                                 [this](const auto& file) { return mayWriteTo(this, toQt(file.path.string())); }))
            return;
        if (const auto foreign = foreignFilesInTheWay(files); !foreign.empty() && !mayReplace(toQt(listed(foreign))))
            return;
        writeExport(files);
        written = true;
        emit exported((deployment.option.meetsTarget() ? tr("The settings are in %1. Start with DEPLOY.md.")
                                                       : tr("The settings are in %1, but this plan misses its target."))
                          .arg(folder));
    });
    return written;
}

bool DeploymentMenu::mayReplace(const QString& names) {
    return QMessageBox::question(parentWidget(), tr("Export Deployment"),
                                 tr("That folder holds your own %1. Replace what is there?").arg(names),
                                 QMessageBox::Yes | QMessageBox::No, QMessageBox::No) == QMessageBox::Yes;
}

} // namespace inferplan

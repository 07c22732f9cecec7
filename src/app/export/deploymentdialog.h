#pragma once

#include "app/planning/planworker.h"
#include "core/deployment/deployment.h"

#include <QDialog>

namespace inferplan {

namespace Ui {
class DeploymentDialog;
}

/// Replays one side's plan off the GUI thread, shows how it does, and then exports it. Closing it stops the replay.
class DeploymentDialog : public QDialog {
    Q_OBJECT

public:
    DeploymentDialog(Document& document, Side side, QWidget* parent);
    ~DeploymentDialog() override;

    /// Asks for a folder and writes the files. The dialog stays open unless they were written.
    void accept() override;

signals:
    void exported(const QString& message);

private:
    void showSettings(const DeploymentSettings& settings);
    [[nodiscard]] DeploymentSettings typedSettings() const;
    void startReplay(Side side);
    void showDeployment(Deployment deployment);
    void showStatus(const QString& text, bool isBad);
    [[nodiscard]] bool writeTo(const QString& folder);

    std::unique_ptr<Ui::DeploymentDialog> m_ui;
    Document& m_document;
    std::optional<Deployment> m_deployment; ///< Empty until the replay has finished.
    PlanWorker m_worker;
};

} // namespace inferplan

#include "app/window/reportexporter.h"

#include "app/document/document.h"
#include "app/export/reportdialog.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/qttext.h"
#include "io/builtin/builtin.h"
#include "present/report/reportcontent.h"
#include "report/pdfreport.h"

#include <QProgressDialog>

namespace inferplan {

ReportExporter::ReportExporter(PlanService& plans, QWidget* window)
    : m_plans(plans), m_window(window), m_worker(plans.document()) {
    connect(&m_worker, &PlanWorker::failed, this,
            [this](const QString& message) { showProblem(m_window, tr("Export PDF Report"), message); });
}

void ReportExporter::askToExport() {
    Document& document = m_plans.document();
    ReportDialog dialog(document.scenario(), m_window);
    if (dialog.exec() != QDialog::Accepted)
        return;
    document.edit(tr("Change report"), [&dialog](Scenario& scenario) { dialog.applyTo(scenario); });
    const Scenario& scenario = document.scenario();
    const QString path =
        askSavePath(m_window, tr("Export PDF Report"),
                    fileNameFor(scenario.name.empty() ? scenario.model.name : scenario.name, "pdf"), tr("PDF (*.pdf)"));
    if (!path.isEmpty())
        exportTo(path);
}

void ReportExporter::exportTo(const QString& path) {
    m_worker.run(
        [scenario = m_plans.document().scenario(), baseline = m_plans.baseline(),
         &replays = m_plans.replays()](Planner& planner, const std::stop_token& stop) {
            ReportFacts facts = reportFactsOf(planner, scenario, replays, {stop});
            facts.baseline = baseline;
            return reportContent(facts, planner.catalog(), builtinCalibration());
        },
        [this, path](const ReportContent& content) {
            std::string warning;
            if (attempt(m_window, tr("Export PDF Report"),
                        [&] { warning = writePdfReport(content, toPath(path), localPaper()); }))
                emit exported(path);
            if (!warning.empty())
                showProblem(m_window, tr("Export PDF Report"), toQt(warning));
        });
    auto* progress = new QProgressDialog(tr("Preparing the report…"), tr("Cancel"), 0, 0, m_window);
    progress->setWindowModality(Qt::WindowModal);
    progress->setMinimumDuration(400);
    progress->setValue(0);
    connect(progress, &QProgressDialog::canceled, &m_worker, &PlanWorker::cancel);
    connect(&m_worker, &PlanWorker::busyChanged, progress, &QObject::deleteLater);
}

} // namespace inferplan

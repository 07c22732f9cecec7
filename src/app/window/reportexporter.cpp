#include "app/window/reportexporter.h"

#include "app/widgets/dialogs.h"
#include "app/widgets/qttext.h"
#include "io/builtin/builtin.h"
#include "present/wholereport.h"
#include "report/pdfreport.h"

#include <QProgressDialog>

namespace inferplan {

ReportExporter::ReportExporter(const Document& document, QWidget* window) : m_window(window), m_worker(document) {
    connect(&m_worker, &PlanWorker::failed, this,
            [this](const QString& message) { showProblem(m_window, tr("Export PDF Report"), message); });
}

void ReportExporter::askToExport(const Scenario& scenario) {
    const QString path =
        askSavePath(m_window, tr("Export PDF Report"), fileNameFor(scenario.name, "pdf"), tr("PDF (*.pdf)"));
    if (!path.isEmpty())
        exportTo(scenario, path);
}

void ReportExporter::exportTo(const Scenario& scenario, const QString& path) {
    m_worker.run(
        [scenario](Planner& planner, const std::stop_token& stop) {
            return wholeReport(planner, builtinCalibration(), overviewOf(planner, scenario),
                               alternativesTo(planner, scenario), stop);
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

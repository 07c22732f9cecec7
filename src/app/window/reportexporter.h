#pragma once

#include "app/planning/planservice.h"

namespace inferplan {

/// Works out a scenario's report in the background and writes it as a PDF.
class ReportExporter : public QObject {
    Q_OBJECT

public:
    ReportExporter(PlanService& plans, QWidget* window);

    /// Asks what the report is to hold, which it saves in the document's scenario, and then where to write it.
    void askToExport();

signals:
    void exported(const QString& path);

private:
    void exportTo(const QString& path);

    PlanService& m_plans;
    QWidget* m_window;
    PlanWorker m_worker;
};

} // namespace inferplan

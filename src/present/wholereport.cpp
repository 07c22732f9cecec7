#include "present/wholereport.h"

#include "present/hardware/topics.h"
#include "present/plan/warnings.h"
#include "present/traffic/replaytext.h"

namespace inferplan {

ReportContent wholeReport(Planner& planner, const Calibration& calibration, const Overview& overview,
                          const Alternatives& alternatives, const std::stop_token& stop) {
    const Catalog& catalog = planner.catalog();
    const ReplayPage replayed = replayReportPage(overview.scenario, overview.comparison, stop);
    return reportContent(
        overview, alternatives, catalog, currentDate(),
        {replayed.section, hardwarePage({overview.scenario, overview.comparison, catalog, calibration})},
        replayed.risk);
}

} // namespace inferplan

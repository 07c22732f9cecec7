#include "core/planning/analysis.h"

namespace inferplan {

Overview overviewWithoutBreakEven(Planner& planner, const Scenario& scenario) {
    Overview overview{scenario, planner.compare(scenario)};
    if (overview.comparison.cpu)
        overview.cpuLatency = latencyByRate(planner, scenario, overview.comparison.cpu->option);
    if (overview.comparison.gpu)
        overview.gpuLatency = latencyByRate(planner, scenario, overview.comparison.gpu->option);
    return overview;
}

Overview overviewOf(Planner& planner, const Scenario& scenario) {
    Overview overview = overviewWithoutBreakEven(planner, scenario);
    overview.breakEven = breakEven(planner, scenario);
    overview.hasBreakEven = true;
    return overview;
}

Alternatives alternativesTo(Planner& planner, const Scenario& scenario, const Progress& progress) {
    return {planner.rankOptions(scenario, progress), sensitivities(planner, scenario)};
}

} // namespace inferplan

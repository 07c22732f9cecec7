#pragma once

#include "core/planning/edits.h"
#include "io/builtin/builtin.h"

#include "core/planning/planner.h"

namespace inferplan {

/// One planner for all the tests, since it remembers solved queues.
inline Planner& sharedPlanner() {
    static Planner planner(builtinCatalog(), builtinCalibration());
    return planner;
}

/// The reference service with a change.
inline Scenario referenceWith(void (*change)(Scenario&)) {
    Scenario scenario = referenceScenario();
    change(scenario);
    return scenario;
}

/// One T4 left at the peak, which batches of 1 cannot keep up with.
inline void overloadTheGpu(Scenario& scenario) {
    scenario.batching.maxBatch = 1;
    scenario.gpu.count = 2;
}

/// 35/s within 200 ms at an estimated 91.4 ms on a core: $0.51/h of c6i against $0.526/h for one T4.
inline void makeItATie(Scenario& scenario) {
    setPeakRate(scenario, {35});
    scenario.target = {.latency = milliseconds(200), .spares = 0};
    scenario.preprocessing = {.placement = Placement::SameMachine};
    std::erase_if(scenario.model.timings, [](const Timing& timing) { return timing.device != "t4"; });
    scenario.model.timings.push_back(
        {.device = "c6i.xlarge", .basis = Basis::Estimated, .curve = BatchCurve::fromLine({{}, milliseconds(91.4)})});
}

} // namespace inferplan

#pragma once

#include "core/planning/edits.h"
#include "core/planning/planner.h"
#include "io/builtin/builtin.h"

#include <algorithm>

namespace inferplan {

inline Planner builtinPlanner() {
    return {builtinCatalog(), builtinCalibration()};
}

inline Option sideOption(const Scenario& scenario, Side side) {
    return builtinPlanner().compare(scenario).side(side).value().option;
}

/// The reference service at another peak, with no spare and no CPU limit, so that one figure can be looked at alone.
inline Scenario bareScenario(double peak) {
    Scenario scenario = referenceScenario();
    setPeakRate(scenario, {peak});
    scenario.target.spares = 0;
    scenario.target.cpuLimit = 1;
    return scenario;
}

/// A model that is known only by one line of batch times.
inline ModelProfile timedModel(const char* device, Precision precision, double fixedMs, double perItemMs) {
    const BatchCurve curve = BatchCurve::fromLine({milliseconds(fixedMs), milliseconds(perItemMs)});
    return {.name = "Timed model",
            .timings = {{.device = device, .precision = precision, .includesTransfers = true, .curve = curve}}};
}

inline double capacityOf(const Option& option, Stage stage) {
    return std::ranges::find(option.stages, stage, &StageLoad::stage)->capacity.value;
}

inline double latencyMs(const Option& option) {
    return inMilliseconds(option.latency.value().atTarget);
}

} // namespace inferplan

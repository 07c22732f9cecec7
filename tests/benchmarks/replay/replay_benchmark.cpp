#include "core/planning/edits.h"
#include "core/replay/replay.h"
#include "io/builtin/builtin.h"

#include <benchmark/benchmark.h>

namespace inferplan {
namespace {

/// The reference service at its peak all day: 43 million requests through two gateways and two T4s.
Scenario dayAtThePeak() {
    Scenario scenario = referenceScenario();
    scenario.replay = {.traffic = ReplayTraffic::Constant, .side = Side::Gpu};
    return scenario;
}

Scenario withLeastOutstanding() {
    Scenario scenario = dayAtThePeak();
    scenario.traffic.balancing = Balancing::LeastOutstanding;
    return scenario;
}

Scenario autoscaledBadDay() {
    Scenario scenario = referenceScenario();
    setPeakRate(scenario, {2000});
    scenario.replay = {.side = Side::Gpu,
                       .autoscaler = {.enabled = true},
                       .incidents = {{.kind = IncidentKind::Surge, .factor = 3}, {IncidentKind::SpotReclaimed}}};
    return scenario;
}

void replayDay(benchmark::State& state, Scenario (*make)()) {
    const Scenario scenario = make();
    Planner planner(builtinCatalog(), builtinCalibration());
    const Comparison comparison = planner.compare(scenario);
    const ReplayFleet fleet = replayFleetOf(scenario, *optionToReplay(scenario, comparison));
    std::int64_t requests = 0;
    for ([[maybe_unused]] auto iteration : state)
        requests += static_cast<std::int64_t>(replay(scenario, fleet).timeline.counts.requests);
    state.SetItemsProcessed(requests);
}

BENCHMARK_CAPTURE(replayDay, constant, dayAtThePeak)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(replayDay, least_outstanding, withLeastOutstanding)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(replayDay, autoscaled, autoscaledBadDay)->Unit(benchmark::kSecond);

} // namespace
} // namespace inferplan

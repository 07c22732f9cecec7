#include "core/network/solve.h"
#include "core/planning/analysis.h"
#include "support/planning.h"
#include "support/queues.h"

#include <benchmark/benchmark.h>

#include <cmath>
#include <map>

namespace inferplan {
namespace {

void simulator(benchmark::State& state, const QueueSpec& spec, PerSecond rate) {
    QueueResult result;
    for ([[maybe_unused]] auto iteration : state)
        result = simulateQueue(spec, rate, state.range(0));
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(result.requests));
    state.counters["p99_ms"] = percentileMs(result, 0.99);
}
BENCHMARK_CAPTURE(simulator, reference, referenceQueue(32), PerSecond{500})->Arg(10'000'000);
BENCHMARK_CAPTURE(simulator, four_gpus, lineQueue(2.2, 0.77, 16, 3, 4), PerSecond{3500})->Arg(10'000'000);
BENCHMARK_CAPTURE(simulator, eight_cores, lineQueue(0, 6, 1, 0, 8), PerSecond{1200})->Arg(10'000'000);

void exactSolver(benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state)
        benchmark::DoNotOptimize(solveQueue(referenceQueue(32), {static_cast<double>(state.range(0))}));
}
BENCHMARK(exactSolver)->Arg(500)->Arg(1130)->Unit(benchmark::kMillisecond);

/// Copies of every type with CPUs, GPUs and prices of their own, so that no copy can reuse another's results.
Catalog multipliedCatalog(int copies) {
    Catalog catalog = builtinCatalog();
    for (int copy = 1; copy < copies; ++copy) {
        const double factor = 1 + 0.01 * copy;
        std::map<const Cpu*, std::shared_ptr<Cpu>> cpus;
        std::map<const Gpu*, std::shared_ptr<Gpu>> gpus;
        for (const auto& cpu : builtinCatalog().cpus)
            (cpus[cpu.get()] = std::make_shared<Cpu>(*cpu))->clock = cpu->clock * factor;
        for (const auto& gpu : builtinCatalog().gpus)
            (gpus[gpu.get()] = std::make_shared<Gpu>(*gpu))->bandwidth = gpu->bandwidth * factor;
        for (Instance instance : builtinCatalog().instances) {
            instance.name += "-" + std::to_string(copy);
            instance.cpu = cpus[instance.cpu.get()];
            instance.gpu = gpus[instance.gpu.get()];
            instance.networkBaseline = instance.networkBaseline * factor;
            catalog.instances.push_back(instance);
        }
    }
    return catalog;
}

/// Arguments: times the catalog, and the peak rate.
void catalogSearch(benchmark::State& state) {
    const Catalog catalog = multipliedCatalog(static_cast<int>(state.range(0)));
    Scenario scenario = referenceScenario();
    setPeakRate(scenario, {static_cast<double>(state.range(1))});
    for ([[maybe_unused]] auto iteration : state)
        benchmark::DoNotOptimize(Planner(catalog, builtinCalibration()).rankOptions(scenario));
}
BENCHMARK(catalogSearch)
    ->Args({1, 500})
    ->Args({10, 500})
    ->Args({1, 5000})
    ->Args({1, 50'000})
    ->Unit(benchmark::kMillisecond);

void overviewWhileDraggingRate(benchmark::State& state) {
    Planner planner = builtinPlanner();
    Scenario scenario = referenceScenario();
    int step = 0;
    for ([[maybe_unused]] auto iteration : state) {
        setPeakRate(scenario, {std::pow(10, std::fmod(0.0617 * ++step, 6) - 1)});
        benchmark::DoNotOptimize(overviewOf(planner, scenario));
    }
}
BENCHMARK(overviewWhileDraggingRate)->Iterations(100)->Unit(benchmark::kMillisecond);

void overviewWhileDraggingBatch(benchmark::State& state) {
    Planner planner = builtinPlanner();
    Scenario scenario = referenceScenario();
    int step = 0;
    for ([[maybe_unused]] auto iteration : state) {
        scenario.batching.maxBatch = 1 + 5 * step++ % 256;
        benchmark::DoNotOptimize(overviewOf(planner, scenario));
    }
}
BENCHMARK(overviewWhileDraggingBatch)->Iterations(50)->Unit(benchmark::kMillisecond);

} // namespace
} // namespace inferplan

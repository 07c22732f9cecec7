#include "io/import/importfile.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <fstream>
#include <random>

#include <sys/resource.h>

namespace inferplan {
namespace {

/// Random arrivals at 500 a second, each with its time of day and two other columns.
void writeRequestLog(const std::filesystem::path& path, std::int64_t lines) {
    std::ofstream out(path, std::ios::binary);
    out << "timestamp,path,status\n";
    std::mt19937_64 random(1);
    std::exponential_distribution<double> gap(500);
    double seconds = 0;
    for (std::int64_t line = 0; line < lines; ++line) {
        seconds += gap(random);
        const auto us = static_cast<std::int64_t>(seconds * 1e6);
        out << fmt::format("2025-01-31T{:02}:{:02}:{:02}.{:06}Z,/classify,200\n", us / 3'600'000'000,
                           us / 60'000'000 % 60, us / 1'000'000 % 60, us % 1'000'000);
    }
}

/// The most memory that this process has held so far. The logs grow from run to run, so it is the current run's.
double peakMegabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6; // Linux counts in KiB.
}

void importRequestLog(benchmark::State& state) {
    const std::int64_t lines = state.range(0);
    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("inferplan-log-{:08x}.csv", std::random_device()());
    writeRequestLog(path, lines);
    for ([[maybe_unused]] auto iteration : state) {
        if (importTraffic(path).recording.log.value().requests != static_cast<std::uint64_t>(lines))
            state.SkipWithError("Requests were lost.");
    }
    state.counters["peak_MB"] = peakMegabytes();
    state.SetItemsProcessed(state.iterations() * lines);
    state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(std::filesystem::file_size(path)));
    std::filesystem::remove(path);
}

BENCHMARK(importRequestLog)->Arg(1'000'000)->Arg(10'000'000)->Iterations(3)->Unit(benchmark::kMillisecond);

} // namespace
} // namespace inferplan

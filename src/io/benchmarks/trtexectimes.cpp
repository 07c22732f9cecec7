#include "i18n/phrase.h"
#include "io/benchmarks/benchmark.h"
#include "io/json/reader.h"

#include <algorithm>

namespace inferplan {
namespace {

/// Up to version 8.4 the file includes the executions of the warm-up, whose default length this is.
constexpr Seconds warmUp = milliseconds(200);

bool isWarmUp(const JsonValue& record) {
    const std::optional<JsonValue> start = record.find("startComputeMs");
    return start && start->milliseconds() < warmUp;
}

} // namespace

bool isTrtexecTimes(std::string_view text) {
    return isJsonWithKeys(text, {"computeMs"}) || isJsonWithKeys(text, {"averageMs", "percentage"});
}

Benchmark readTrtexecTimes(const Source& source) {
    if (!isJsonWithKeys(source.text, {"computeMs"}))
        source.refuse(
            phrase("This is trtexec's profile of single layers. Import the file of --exportTimes, or the log."));
    const JsonDocument document(source.text, source.origin);
    std::vector<JsonValue> records = document.root().items();
    if (records.empty())
        source.refuse(phrase("It lists no executions."));

    Benchmark benchmark;
    if (!std::ranges::all_of(records, isWarmUp) && std::erase_if(records, isWarmUp) > 0)
        benchmark.note(phrase("Executions in the first 200 ms are left out as the warm-up."));
    Seconds latency;
    Seconds compute;
    std::vector<Seconds> starts;
    for (const JsonValue& record : records) {
        latency += record.at("latencyMs").milliseconds();
        compute += record.at("computeMs").milliseconds();
        if (const std::optional<JsonValue> start = record.find("startComputeMs"))
            starts.push_back(start->milliseconds());
    }
    TimedBatch& measurement = benchmark.measurements.emplace_back();
    measurement.setup = {.side = Side::Gpu, .runtime = Runtime::TensorRt, .includesTransfers = latency > compute};
    measurement.time = latency / static_cast<double>(records.size());
    measurement.computeTime = compute / static_cast<double>(records.size());
    std::ranges::sort(starts);
    constexpr std::size_t enoughForRate = 10;
    if (starts.size() >= enoughForRate && starts.back() > starts.front())
        measurement.batchRate = static_cast<double>(starts.size() - 1) / (starts.back() - starts.front());
    return benchmark;
}

} // namespace inferplan

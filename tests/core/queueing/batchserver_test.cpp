#include "core/queueing/batchserver.h"
#include "support/queues.h"

#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <map>

namespace inferplan {
namespace {

/// When each batch ends, and its size. Batches that end together count as one.
using Ends = std::map<double, std::size_t>;

Ends batchesOf(const QueueSpec& spec, const std::vector<double>& arrivals, bool allAtOnce) {
    std::vector<Request> requests(arrivals.size());
    std::ranges::transform(arrivals, requests.begin(), [](double time) { return Request{time, time}; });
    BatchServer server(spec);
    Outflow out;
    for (std::size_t first = 0, step = allAtOnce ? requests.size() : 1; first < requests.size(); first += step) {
        server.offer(std::span<const Request>(requests).subspan(first, step), out);
        server.runUntil(arrivals[first + step - 1], out);
    }
    server.runUntil(endOfTime, out);
    Ends ends;
    for (const Request& request : out.departed)
        ++ends[request.entered];
    return ends;
}

/// The short rule read literally, one tick of the clock at a time. Every time must be a whole number.
Ends batchesByTheClock(const QueueSpec& spec, const std::vector<double>& arrivals) {
    Ends ends;
    std::deque<double> queue;
    std::vector<double> freeAt(spec.workers);
    std::size_t next = 0;
    for (int tick = 0; next < arrivals.size() || !queue.empty(); ++tick) {
        const double now = tick;
        for (; next < arrivals.size() && arrivals[next] <= now; ++next) {
            if (std::ssize(queue) < spec.queueLimit.value_or(1'000'000))
                queue.push_back(arrivals[next]);
        }
        for (double& free : freeAt) {
            if (free > now || queue.empty() ||
                (std::ssize(queue) < spec.maxBatch && now - queue.front() < spec.maxDelay.value))
                continue;
            const auto size = std::min<std::ptrdiff_t>(std::ssize(queue), spec.maxBatch);
            queue.erase(queue.begin(), queue.begin() + size);
            free = now + spec.curve.time(static_cast<double>(size)).value;
            ends[free] += size;
        }
    }
    return ends;
}

TEST(BatchServer, FormsTheBatchesOfTritonsShortRule) {
    const struct {
        const char* name;
        int maxBatch;
        double delay;
        int workers;
        std::vector<double> arrivals;
        Ends batches;
    } cases[] = {
        {"batches form while the worker is busy", 4, 0, 1, {0, 1, 2, 3, 4, 5}, {{10, 1}, {20, 4}, {30, 1}}},
        {"two workers share the queue", 4, 0, 2, {0, 1, 2, 3}, {{10, 1}, {11, 1}, {20, 2}}},
        {"the delay runs from the oldest request", 4, 5, 1, {0, 1, 2}, {{15, 3}}},
        {"a full batch does not wait", 4, 5, 1, {0, 1, 2, 3}, {{13, 4}}},
        {"time spent behind a busy worker counts", 4, 2, 1, {0, 3, 7, 8}, {{12, 1}, {22, 3}}},
    };
    for (const auto& row : cases) {
        const QueueSpec spec{BatchCurve::fromLine({{10}, {}}), row.maxBatch, {row.delay}, row.workers};
        EXPECT_EQ(batchesOf(spec, row.arrivals, false), row.batches) << row.name;
        EXPECT_EQ(batchesOf(spec, row.arrivals, true), row.batches) << row.name;
    }
}

TEST(BatchServer, AgreesWithATickByTickReadingOfTheRule) {
    Random random(1);
    const auto upTo = [&random](std::size_t most) { return static_cast<int>(random.below(most + 1)); };
    for (int trial = 0; trial < 300; ++trial) {
        QueueSpec spec{
            BatchCurve::fromLine({{1.0 + upTo(12)}, {1.0 * upTo(4)}}), 1 + upTo(7), {1.0 * upTo(9)}, 1 + upTo(4)};
        if (trial % 3 == 0)
            spec.queueLimit = 1 + upTo(10);
        std::vector<double> arrivals{0};
        while (arrivals.size() < 700)
            arrivals.push_back(arrivals.back() + upTo(4));
        ASSERT_EQ(batchesOf(spec, arrivals, trial % 2 == 0), batchesByTheClock(spec, arrivals)) << "trial " << trial;
    }
}

} // namespace
} // namespace inferplan

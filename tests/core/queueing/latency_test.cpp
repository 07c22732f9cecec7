#include "core/network/solve.h"
#include "core/queueing/exact.h"
#include "support/fixtures.h"
#include "support/numbertable.h"
#include "support/queues.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

QueueResult exactly(const QueueSpec& spec, PerSecond rate) {
    return solveExactly(spec, rate, 1e10).value();
}

double meanMs(const QueueResult& result) {
    return inMilliseconds(result.latency->mean());
}

TEST(SolveQueue, MeetsEveryFigureOfTheLongSimulations) {
    const auto rows = readNumberTable(fixture("queueing/long-simulations.csv"));
    ASSERT_EQ(rows.size(), 25U);
    for (const auto& row : rows) {
        const QueueSpec spec =
            lineQueue(row.at("fixed_ms"), row.at("per_item_ms"), static_cast<int>(row.at("max_batch")),
                      row.at("max_delay_ms"), static_cast<int>(row.at("workers")));
        const QueueResult result = solveQueue(spec, {row.at("rate_per_s")});
        const std::pair<const char*, double> figures[] = {{"mean_batch", result.meanBatch},
                                                          {"busy", result.busy},
                                                          {"mean_ms", meanMs(result)},
                                                          {"p50_ms", percentileMs(result, 0.5)},
                                                          {"p95_ms", percentileMs(result, 0.95)},
                                                          {"p99_ms", percentileMs(result, 0.99)}};
        for (const auto& [name, value] : figures)
            EXPECT_NEAR(value / row.at(name), 1, 0.02) << name << " in row " << &row - rows.data() + 1;
        EXPECT_TRUE(result.resolved);
    }
}

TEST(SolveQueue, PredictsARealH100UnderLoad) {
    std::vector<BatchPoint> points;
    for (const auto& row : readNumberTable(fixture("queueing/h100-curve.csv")))
        points.emplace_back(static_cast<int>(row.at("batch")), milliseconds(row.at("latency_ms")));
    std::vector<double> errors;
    for (const auto& row : readNumberTable(fixture("queueing/h100-load.csv"))) {
        const QueueSpec spec{BatchCurve::fromPoints(points), static_cast<int>(row.at("max_batch")),
                             milliseconds(row.at("max_queue_delay_ms"))};
        errors.push_back(std::abs(percentileMs(solveQueue(spec, {row.at("rate_per_s")}), 0.99) / row.at("p99_ms") - 1));
    }
    ASSERT_EQ(errors.size(), 12U);
    std::ranges::sort(errors);
    EXPECT_LE((errors[5] + errors[6]) / 2, 0.03);
}

/// Erlang's waiting-time distribution for M/D/1, with the service time as the unit.
double shareWaitingAtMost(double load, double wait) {
    long double sum = 0;
    for (int k = 0; k <= static_cast<int>(wait); ++k)
        sum += std::pow(load * (k - static_cast<long double>(wait)), k) / std::tgamma(k + 1.0L) *
               std::exp(load * (wait - k));
    return static_cast<double>((1 - load) * sum);
}

TEST(BothMethods, MatchTheClosedFormsOfMD1) {
    const QueueSpec spec = lineQueue(1, 0, 1);
    for (const double load : {0.1, 0.5, 0.8}) {
        for (const QueueResult& result :
             {exactly(spec, {1000 * load}), simulateQueue(spec, {1000 * load}, 8'000'000)}) {
            EXPECT_NEAR(meanMs(result) / (1 + load / (2 * (1 - load))), 1, 0.01) << load;
            EXPECT_NEAR(result.busy, load, 0.002);
            for (const double wait : {0.5, 1.5, 4.0})
                EXPECT_NEAR(result.latency->shareWithin(milliseconds(1 + wait)), shareWaitingAtMost(load, wait), 0.004);
        }
    }
}

TEST(BothMethods, StayJustUnderInouesBound) {
    // Theorem 2 of arXiv:1912.06322 for its V100 line, with the batch limit out of reach.
    const QueueSpec spec = lineQueue(1.8874, 0.1438, 400);
    const std::pair<double, double> bounds[] = {{0.05, 2.8222}, {0.3, 4.2262}, {0.7, 9.8176}, {0.9, 29.4084}};
    for (const auto& [share, bound] : bounds) {
        const PerSecond rate = share / milliseconds(0.1438);
        for (const QueueResult& result : {exactly(spec, rate), simulateQueue(spec, rate, 8'000'000)}) {
            EXPECT_LE(meanMs(result), bound * (1.002 + 2 * result.meanRelativeError)) << share;
            EXPECT_GE(meanMs(result), bound * 0.95) << share;
        }
    }
}

TEST(BothMethods, AgreeOnLinesAndTablesOfAnyShape) {
    const auto table = [](std::initializer_list<std::pair<int, double>> rows) {
        std::vector<BatchPoint> points;
        for (const auto& [batch, ms] : rows)
            points.emplace_back(batch, milliseconds(ms));
        return BatchCurve::fromPoints(points);
    };
    Random random(2);
    for (int trial = 0; trial < 24; ++trial) {
        const BatchCurve curves[] = {
            BatchCurve::fromLine({milliseconds(20 * random.uniform()), milliseconds(0.05 + random.uniform())}),
            table({{1, 4.6}, {2, 4.5}, {4, 4.9}, {8, 4.7}, {32, 4.8}, {64, 9.3}}), // Flat, then rising.
            table({{1, 10.6}, {8, 48}, {64, 520}})};                               // Dearer per item when large.
        const QueueSpec spec{curves[trial % 3], 1 + static_cast<int>(random.below(64))};
        const PerSecond rate = maxThroughput(spec) * (0.05 + 0.87 * random.uniform());
        const QueueResult exact = exactly(spec, rate);
        const QueueResult simulated = simulateQueue(spec, rate, 6'000'000);
        EXPECT_NEAR(simulated.meanBatch / exact.meanBatch, 1, 0.015) << trial;
        EXPECT_NEAR(simulated.busy / exact.busy, 1, 0.005) << trial;
        EXPECT_NEAR(meanMs(simulated) / meanMs(exact), 1, 0.015) << trial;
        for (const double share : {0.5, 0.95, 0.99})
            EXPECT_NEAR(percentileMs(simulated, share) / percentileMs(exact, share), 1, 0.025) << trial << " " << share;
    }
}

TEST(BothMethods, AgreeOnManyWorkersThatDoNotBatch) {
    for (const auto& [workers, load] : {std::pair{2, 0.3}, {3, 0.85}, {16, 0.92}, {96, 0.95}, {192, 0.5}}) {
        const QueueSpec spec = lineQueue(0, 50, 1, 0, workers);
        const QueueResult exact = exactly(spec, maxThroughput(spec) * load);
        const QueueResult simulated = simulateQueue(spec, maxThroughput(spec) * load, 10'000'000);
        EXPECT_NEAR(meanMs(simulated) / meanMs(exact), 1, 0.01) << workers;
        for (const double share : {0.5, 0.95, 0.99})
            EXPECT_NEAR(percentileMs(simulated, share) / percentileMs(exact, share), 1, 0.02)
                << workers << " " << share;
    }
}

TEST(Simulator, IntervalsUsuallyHoldTheExactValue) {
    int held = 0;
    constexpr int trials = 40;
    for (int trial = 0; trial < trials; ++trial) {
        const QueueSpec spec = referenceQueue(1 + trial % 8);
        const PerSecond rate = maxThroughput(spec) * (0.5 + 0.01 * trial);
        const QueueResult simulated = simulateQueue(spec, rate, 20'000 + 9000 * trial);
        const double miss = std::abs(percentileMs(exactly(spec, rate), 0.99) / percentileMs(simulated, 0.99) - 1);
        held += miss <= simulated.relativeError ? 1 : 0;
        EXPECT_LT(simulated.relativeError, 0.25);
    }
    EXPECT_GE(held, 34);
}

TEST(Simulator, JitterAddsTheWaitThatPollaczekKhinchinePredict) {
    QueueSpec spec = lineQueue(1, 0, 1);
    spec.jitter = 0.5;
    EXPECT_NEAR(meanMs(simulateQueue(spec, {600}, 2'000'000)), 1 + 0.6 * (1 + 0.25) / (2 * 0.4), 0.02);
}

TEST(Simulator, DropsWhatAnMD1QueueWithOnePlaceDrops) {
    // A departure leaves the queue empty with probability exp(-load), so 1 - 1 / (exp(-load) + load) are lost.
    QueueSpec spec = lineQueue(1, 0, 1);
    spec.queueLimit = 1;
    for (const double load : {0.5, 1.0, 3.0}) {
        const QueueResult result = simulateQueue(spec, {1000 * load}, 1'000'000);
        EXPECT_NEAR(result.dropShare, 1 - 1 / (std::exp(-load) + load), 0.002) << load;
        EXPECT_LE(percentileMs(result, 1), 2.001);
    }
}

TEST(Simulator, RepeatsItsAnswer) {
    QueueSpec spec = lineQueue(2.2, 0.77, 16, 3, 4);
    spec.jitter = 0.1;
    EXPECT_EQ(percentileMs(simulateQueue(spec, {3000}, 50'000), 0.99),
              percentileMs(simulateQueue(spec, {3000}, 50'000), 0.99));
}

TEST(Simulator, SaysWhenTheLoadIsTooNearOneToResolve) {
    EXPECT_FALSE(simulateQueue(lineQueue(1, 0, 1, 0, 2), {1999}, 1'000'000).resolved);
}

TEST(SolveQueue, GivesNoLatencyForAGrowingBacklog) {
    const QueueResult result = solveQueue(referenceQueue(1), {500});
    EXPECT_FALSE(result.latency);
    EXPECT_EQ(result.busy, 1);
}

TEST(SolveQueue, TheSameRateHasVeryDifferentTailsByShape) {
    const struct {
        const char* name;
        Shape shape;
        double p99;
    } cases[] = {{"evenly spaced", Shape::Even, 6.7}, {"random", Shape::Random, 12.0}, {"bursts", Shape::Bursts, 233}};
    for (const auto& row : cases)
        EXPECT_NEAR(percentileMs(solveQueue(referenceQueue(32), {500}, {row.shape}), 0.99) / row.p99, 1, 0.01)
            << row.name;
    EXPECT_NEAR(solveQueue(referenceQueue(32), {500}, {Shape::Bursts}).busy, 0.43, 0.01);
}

TEST(SolveQueue, ARecordedPatternIsScaledToTheRate) {
    // Pairs that arrive together, whatever their spacing was: the second of each waits for the first.
    ArrivalPattern pairs{Shape::Recorded};
    pairs.gaps.seconds = std::make_shared<const std::vector<float>>(std::vector<float>{7, 0});
    const QueueResult result = simulateQueue(lineQueue(1, 0, 1), {100}, 10'000, pairs);
    EXPECT_NEAR(meanMs(result), 1.5, 0.001);
    EXPECT_NEAR(result.busy, 0.1, 0.001);
}

} // namespace
} // namespace inferplan

#include "core/network/solve.h"
#include "core/queueing/histogram.h"
#include "support/queues.h"

#include <gtest/gtest.h>

#include <cmath>

namespace inferplan {
namespace {

TEST(Stability, MostThroughputOfTheReferenceT4) {
    for (const auto& [batch, perSecond] : {std::pair{1, 337}, {2, 535}, {32, 1192}})
        EXPECT_NEAR(maxThroughput(referenceQueue(batch)).value, perSecond, 0.5) << batch;
}

TEST(Stability, BatchOneCannotCarry500) {
    const Stability result = stability(referenceQueue(1), {500});
    EXPECT_FALSE(result.stable);
    EXPECT_NEAR(result.backlogGrowth.value, 163, 0.5);
    EXPECT_EQ(result.fullBatchBusy, 1);
    EXPECT_EQ(result.minStableBatch, 2);
    EXPECT_NEAR(result.breakEvenBatch.value(), 1.79, 0.005);
}

TEST(Stability, NoBatchCarriesMoreThanOneItemTime) {
    EXPECT_FALSE(stability(referenceQueue(32), {1300}).minStableBatch);
}

TEST(Stability, NvidiaSmiWhenEveryBatchIsFull) {
    const struct {
        double rate;
        int batch;
        double busy;
    } cases[] = {{175, 1, 0.52}, {175, 2, 0.33}, {500, 2, 0.94}, {500, 4, 0.66}, {58, 1, 0.17}};
    for (const auto& row : cases)
        EXPECT_NEAR(stability(referenceQueue(row.batch), {row.rate}).fullBatchBusy, row.busy, 0.00501) << row.rate;
}

TEST(Stability, TrueLoadIsAgainstBatch32) {
    EXPECT_NEAR(stability(referenceQueue(32), {58}).load, 0.05, 0.005);
    EXPECT_NEAR(stability(referenceQueue(32), {175}).load, 0.15, 0.005);
}

TEST(BacklogDecay, SolvesItsEquation) {
    for (const double load : {1e-6, 0.1, 0.5, 0.9, 0.999}) {
        const double decay = backlogDecay(load);
        EXPECT_GT(decay, -std::log(load));
        EXPECT_NEAR(load * std::expm1(decay) / decay, 1, 1e-9) << load;
    }
}

Distribution exponential(double mean) {
    constexpr int values = 400'000;
    Histogram histogram;
    for (int index = 0; index < values; ++index)
        histogram.add(-mean * std::log((index + 0.5) / values));
    return histogram.distribution();
}

TEST(Histogram, KeepsQuantilesWithinHalfAPercent) {
    const Distribution distribution = exponential(0.02);
    EXPECT_NEAR(distribution.mean().value, 0.02, 1e-6);
    for (const double share : {0.1, 0.5, 0.95, 0.99, 0.999})
        EXPECT_NEAR(distribution.quantile(share).value / (-0.02 * std::log(1 - share)), 1, 0.005) << share;
    EXPECT_LT(distribution.knots().size(), 400U);
}

TEST(Distribution, SumOfTwoExponentialsHasTheHypoexponentialTail) {
    for (const double second : {0.9, 0.3, 0.01}) {
        const Distribution sum = sumOf(exponential(1), exponential(second));
        EXPECT_NEAR(sum.mean().value, 1 + second, 1e-4);
        for (const double share : {0.5, 0.95, 0.99, 0.999}) {
            const double time = sum.quantile(share).value;
            const double tail = (std::exp(-time) - second * std::exp(-time / second)) / (1 - second);
            EXPECT_NEAR(tail / (1 - share), 1, 0.02) << second << " " << share;
        }
    }
}

TEST(Distribution, AddingAConstantShiftsIt) {
    const Distribution constant({{Seconds{3}, 0}, {Seconds{3}, 1}}, Seconds{3});
    EXPECT_NEAR(sumOf(constant, exponential(1)).quantile(0.99).value, 3 + std::log(100), 0.02);
    EXPECT_DOUBLE_EQ(sumOf(constant, constant).quantile(0.5).value, 6);
}

} // namespace
} // namespace inferplan

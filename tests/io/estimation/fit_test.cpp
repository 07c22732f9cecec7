#include "fit/leastsquares.h"
#include "fit/summary.h"
#include "io/builtin/builtin.h"
#include "io/estimation/calibrationfile.h"
#include "support/measurements.h"

#include <gtest/gtest.h>

namespace inferplan {
namespace {

TEST(LeastSquares, FindsTheMinimumOfRosenbrocksValley) {
    const auto valley = [](const std::vector<double>& p) { return std::vector{10 * (p[1] - p[0] * p[0]), 1 - p[0]}; };
    const std::vector<double> best = leastSquares(valley, {-1.2, 1});
    EXPECT_NEAR(best[0], 1, 1e-3);
    EXPECT_NEAR(best[1], 1, 1e-3);
}

TEST(Calibration, ReadsBackAsItWasWritten) {
    const std::string text = calibrationToJson(builtinCalibration());
    EXPECT_EQ(calibrationToJson(parseCalibration(text, "text")), text);
}

TEST(Fit, GivesTheShippedConstantsAndMeetsItsErrorTargets) {
    const MeasurementSet measurements(measurementsFolder());
    const FitResult result = fitCalibration(measurements);
    for (const Measurement& row : measurements.rows) {
        const auto estimate = [&row](const Calibration& calibration) {
            const Engine engine = engineFor(row.device, row.precision, row.runtime, calibration).value();
            return estimateBatchTime(row.network->work, engine, row.batch);
        };
        ASSERT_NEAR(estimate(result.calibration) / estimate(builtinCalibration()), 1, 0.02) << "Run inferplan-fit.";
    }

    const std::vector<ErrorSummary> summaries = summariseErrors(result, measurements.priors);
    const auto summaryCalled = [&](std::string_view title) {
        return summaries.at(std::ranges::find(summaries, title, &ErrorSummary::title) - summaries.begin());
    };
    for (const char* title : {"PyTorch on the H100", "ONNX Runtime on the Zen 3 core"}) {
        EXPECT_LE(summaryCalled(title).median, 0.15) << title;
        EXPECT_NEAR(summaryCalled(title).covered, 0.8, 0.1) << title;
    }
    EXPECT_LE(summaryCalled("TensorRT, one GPU left out").median, 0.25);
}

} // namespace
} // namespace inferplan

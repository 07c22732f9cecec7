#pragma once

#include "fit/measurements.h"

namespace inferplan {

using MeasurementRows = std::vector<const TimingRow*>;

/// Fits the constants that the rows bear on, and leaves the others as they are.
[[nodiscard]] Calibration fitConstants(Calibration priors, const MeasurementRows& rows);

[[nodiscard]] TypicalNetwork typicalNetworkOf(const std::vector<const TimedNetwork*>& networks);

/// The value that a share of the others do not exceed, interpolated. Needs at least one.
[[nodiscard]] double quantileOf(std::vector<double> values, double share);

/// One measurement against estimates by constants that never saw it.
struct HeldOut {
    const TimingRow* row = nullptr;
    std::string group;  ///< What was left out with it.
    double layered = 1; ///< The measured time over the estimate.
    double whole = 1;   ///< The same from the model's totals alone.
};

/// Leaves out in turn each group of the rows, fits the rest, and estimates the group.
[[nodiscard]] std::vector<HeldOut> crossValidate(const Calibration& priors, const MeasurementRows& rows,
                                                 std::string (*groupOf)(const TimingRow&));

/// Sets each runtime's ranges to hold the middle 80 % of its held-out errors, where there are enough of them.
void setErrorRanges(Calibration& calibration, const std::vector<HeldOut>& errors);

struct FitResult {
    Calibration calibration;
    std::vector<HeldOut> byNetwork; ///< Of every row.
    std::vector<HeldOut> byGpu;     ///< Of the TensorRT rows.
};

[[nodiscard]] FitResult fitCalibration(const MeasurementSet& measurements);

} // namespace inferplan

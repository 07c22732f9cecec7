#pragma once

#include "core/estimation/calibration.h"
#include "core/estimation/curvesource.h"

namespace inferplan {

/// A network as the estimator sees it: each distinct layer once, with the times it occurs.
struct NetworkWork {
    struct Step {
        Layer layer;
        double count = 1;
    };
    std::vector<Step> steps;
    double kernels = 0; ///< When nothing is fused.
    double weights = 0;
    bool layersKnown = true;
};

[[nodiscard]] NetworkWork workOfLayers(const std::vector<Layer>& layers);

/// Spreads a model's totals over the layers of a typical network.
[[nodiscard]] NetworkWork workOfTotals(Flops flops, std::optional<double> parameters, const TypicalNetwork& typical);

/// One runtime on one device in one precision, reduced to rates. It points into the calibration.
struct Engine {
    const RuntimeConstants* runtime = nullptr;
    const KernelConstants* kernels = nullptr;
    FlopsPerSecond peak;              ///< Sustained, in the precision.
    FlopsPerSecond fp32Peak;          ///< Sustained, on the ordinary lanes.
    BytesPerSecond bandwidth;         ///< With the help of the caches.
    BytesPerSecond uncachedBandwidth; ///< For the weights that do not fit in `cache`.
    Bytes cache;
    Bytes valueSize;
    Seconds kernelFloor;
    double processors = 1; ///< SMs or cores.
    double timeFactor = 1;

    /// Without instructions of its own, a narrow format runs on the terms of FP32.
    [[nodiscard]] bool isNarrow() const { return peak > fp32Peak || kernels->unit == MathUnit::TensorCores; }
    [[nodiscard]] const ErrorRanges& errors() const { return isNarrow() ? runtime->narrowErrors : runtime->fp32Errors; }
};

/// Empty when the device cannot run the precision, or the runtime does not support the device or the precision.
[[nodiscard]] std::optional<Engine> engineFor(const Device& device, Precision precision, Runtime runtime,
                                              const Calibration& calibration);

/// The time of one batch whose input is already on the device.
[[nodiscard]] Seconds estimateBatchTime(const NetworkWork& work, const Engine& engine, double batch);

[[nodiscard]] ErrorRange errorRangeOf(const NetworkWork& work, const Engine& engine);

} // namespace inferplan

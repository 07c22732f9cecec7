#include "core/estimation/curvesource.h"
#include "core/hardware/peaks.h"
#include "io/builtin/builtin.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace inferplan {
namespace {

/// Works the floor out from the catalog alone. A CPU is allowed 1 GB of cache and all sockets that its cores could
/// span.
Seconds physicalMinimum(const ModelProfile& model, const Device& device, Precision precision, int batch) {
    const Bytes weights = bytesPerValue(precision) * model.parameters.value_or(0);
    const Flops work = model.flopsPerItem.value_or(Flops{}) * batch;
    if (device.gpu)
        return std::max((weights - device.gpu->l2Cache) / device.gpu->bandwidth,
                        work / gpuPeak(*device.gpu, precision).value());
    const Seconds arithmetic = work / (corePeak(*device.cpu, precision).value() * device.cores);
    const auto bandwidth = device.cpu->socketBandwidth;
    return bandwidth ? std::max(arithmetic, (weights - gigabytes(1)) / *bandwidth) : arithmetic;
}

std::vector<Device> everyDevice() {
    std::vector<Device> devices;
    for (const auto& gpu : builtinCatalog().gpus)
        devices.push_back({.gpu = gpu.get()});
    for (const auto& cpu : builtinCatalog().cpus) {
        for (const int cores : {1, 16})
            devices.push_back({.cpu = cpu.get(), .cores = cores});
    }
    return devices;
}

/// Returns a model of any size that reads all its weights. Every other one has a timing that is far too quick, which
/// then scales the estimates for all other devices.
ModelProfile randomModel(std::mt19937& random, int index) {
    const auto between = [&random](double min, double max) {
        return min * std::pow(max / min, std::uniform_real_distribution<>()(random));
    };
    const double parameters = between(1e5, 1e11);
    const Flops flops{2 * parameters * between(1, 1000)};
    ModelProfile model{.name = std::to_string(index), .flopsPerItem = flops, .parameters = parameters};
    if (index % 3 == 0)
        model.layers.assign(10, {"", LayerKind::MatrixProduct, flops / 10, parameters / 10, 1e3, between(1e2, 1e7)});
    if (index % 2 == 0) {
        model.timings = {
            {.device = index % 4 == 0 ? "h100-sxm" : "c7i.xlarge",
             .curve = BatchCurve::fromLine({microseconds(between(1, 100)), microseconds(between(1, 100))})}};
    }
    return model;
}

void expectAboveTheFloor(const ModelProfile& model, const ServiceCurve& service, const Device& device,
                         Precision precision) {
    for (const int batch : {1, 2, 5, 32, 100, 256, 4096}) {
        const Seconds low = service.curve.time(batch) * service.lowFactor;
        ASSERT_LE(service.lowFactor, 1);
        ASSERT_GE(low.value * (1 + 1e-9), physicalMinimum(model, device, precision, batch).value)
            << "model " << model.name << " on " << (device.gpu ? device.gpu->id : device.cpu->id) << " in "
            << nameOf(precision) << " at batch " << batch;
    }
}

TEST(TimeFloor, NoEstimateOnAnyDeviceBeatsItsMemoryOrItsPeak) {
    std::mt19937 random(3);
    int checked = 0;
    for (int index = 0; index < 36; ++index) {
        const ModelProfile model = randomModel(random, index);
        const CurveSource source(model, builtinCatalog(), builtinCalibration());
        for (const Device& device : everyDevice()) {
            for (const Precision precision : allPrecisions) {
                const auto service = source.curve(device, precision);
                if (!service || service->basis != Basis::Estimated)
                    continue;
                ASSERT_NO_FATAL_FAILURE(expectAboveTheFloor(model, *service, device, precision));
                ++checked;
            }
        }
    }
    EXPECT_GT(checked, 5000);
}

TEST(TimeFloor, SevenBillionWeightsTakeAnL4AtLeastTheTimeToReadThem) {
    const ModelProfile ofTotals{.name = "7B", .flopsPerItem = Flops{14e9}, .parameters = 7e9};
    const ModelProfile ofATiming{.name = "7B",
                                 .parameters = 7e9,
                                 .timings = {{.device = "h100-sxm",
                                              .precision = Precision::Fp16,
                                              .curve = BatchCurve::fromPoints({{1, milliseconds(4.5)}})}}};
    const auto onAnL4 = [](const ModelProfile& model) {
        return CurveSource(model, builtinCatalog(), builtinCalibration())
            .curve({builtinCatalog().gpu("l4")}, Precision::Fp16)
            .value();
    };
    EXPECT_GE(inMilliseconds(onAnL4(ofTotals).curve.time(1)), 46.7); // 14 GB at 300 GB/s.
    for (const ModelProfile& model : {ofTotals, ofATiming})          // The 48 MiB that fit in its cache save 0.2 ms.
        EXPECT_GE(inMilliseconds(onAnL4(model).curve.time(1)) * onAnL4(model).lowFactor, 46.49);
}

} // namespace
} // namespace inferplan

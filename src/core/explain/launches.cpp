#include "core/explain/launches.h"

#include <algorithm>

namespace inferplan {
namespace {

Seconds dispatchTime(Runtime runtime, const Calibration& calibration) {
    const auto found = std::ranges::find_if(calibration.runtimes, [runtime](const RuntimeConstants& constants) {
        return constants.runtime == runtime && constants.isOnGpu();
    });
    return found == calibration.runtimes.end() ? Seconds{} : microseconds(found->launchMicroseconds);
}

LaunchStyle styleOf(Runtime runtime, const Calibration& calibration) {
    if (runtime == Runtime::PytorchCudaGraph)
        return LaunchStyle::Graph;
    const bool dispatches = runtime != Runtime::TensorRt && dispatchTime(runtime, calibration) > Seconds{};
    return dispatches ? LaunchStyle::Framework : LaunchStyle::Fused;
}

/// A batch time hides the GPU's own part when launching is the slower, so that part comes from the estimator.
std::optional<Seconds> estimatedGpuTime(const NetworkWork& network, const Option& option, double batch,
                                        const Calibration& calibration) {
    const Device device{.gpu = option.servers().instance().gpu.get()};
    auto engine = engineFor(device, option.precision, option.service.runtime, calibration);
    if (!engine)
        return std::nullopt;
    RuntimeConstants withoutHost = *engine->runtime;
    withoutHost.fixedMicroseconds = 0;
    withoutHost.launchMicroseconds = 0;
    engine->runtime = &withoutHost;
    return estimateBatchTime(network, *engine, batch);
}

} // namespace

LaunchTimeline plannedTimeline(const NetworkWork& network, const Option& option, double batch,
                               const Calibration& calibration) {
    const Seconds total = option.service.curve.time(batch);
    const LaunchStyle style = styleOf(option.service.runtime, calibration);
    const int launches = launchCount(network, style);
    const bool dispatches = style == LaunchStyle::Framework;
    const Seconds usual = dispatches ? dispatchTime(option.service.runtime, calibration) : nativeLaunchTime;
    if (const auto onGpu = dispatches ? estimatedGpuTime(network, option, batch, calibration) : std::nullopt) {
        const LaunchTimeline estimate{launches, usual, *onGpu / launches};
        const double scale = total / estimate.total();
        if (estimate.gpuWaits())
            return {launches, usual * scale, estimate.kernelTime * scale};
    }
    const Seconds launchTime = std::min(usual, total / (launches + 1));
    return {launches, launchTime, (total - launchTime) / launches};
}

Seconds LaunchTimeline::startOf(int kernel) const {
    return launchTime + std::max(launchTime, kernelTime) * kernel;
}

int launchCount(const NetworkWork& network, LaunchStyle style) {
    if (style == LaunchStyle::Graph)
        return 1;
    const double count = style == LaunchStyle::Fused ? layerCount(network) : network.kernels;
    return static_cast<int>(std::clamp(count, 1.0, 1e9));
}

LaunchComparison compareLaunches(const NetworkWork& network, const Option& gpuOption, double batch,
                                 const Calibration& calibration) {
    const LaunchTimeline planned = plannedTimeline(network, gpuOption, batch, calibration);
    LaunchComparison comparison{.planned = styleOf(gpuOption.service.runtime, calibration)};
    if (comparison.planned == LaunchStyle::Framework)
        comparison.framework = gpuOption.service.runtime;
    const Seconds dispatch = std::max(nativeLaunchTime, dispatchTime(comparison.framework, calibration));
    for (std::size_t index = 0; index < comparison.timelines.size(); ++index) {
        const auto style = static_cast<LaunchStyle>(index);
        const int launches = launchCount(network, style);
        const LaunchTimeline other{launches, style == LaunchStyle::Framework ? dispatch : nativeLaunchTime,
                                   planned.running() / launches};
        comparison.timelines.at(index) = style == comparison.planned ? planned : other;
    }
    return comparison;
}

} // namespace inferplan

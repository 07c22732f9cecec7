#include "core/scenario/edits.h"

#include <algorithm>

namespace inferplan {
namespace {

/// For a model that names no time of its own. A photo's time says nothing of a text's, nor the other way round.
Seconds inheritedPreparation(const Scenario& scenario, const ModelProfile& model) {
    constexpr Seconds ofASmallPhoto = milliseconds(6);
    if (takesPictures(model) == takesPictures(scenario.model))
        return scenario.preprocessing.time;
    return takesPictures(model) ? ofASmallPhoto : Seconds{};
}

} // namespace

void setPeakRate(Scenario& scenario, PerSecond peak) {
    Traffic& traffic = scenario.traffic;
    if (peak == traffic.peak)
        return;
    const double averageShare = traffic.peak > PerSecond{} ? traffic.average / traffic.peak : 1;
    traffic.average = std::min(peak, std::max(limits::minRate, peak * averageShare));
    traffic.peak = peak;
}

void setModel(Scenario& scenario, ModelProfile model) {
    scenario.preprocessing.time = model.preprocessTime.value_or(inheritedPreparation(scenario, model));
    scenario.model = std::move(model);
}

void setCameras(Scenario& scenario, int count) {
    Traffic& traffic = scenario.traffic;
    traffic.peak = std::min(traffic.pattern.cameraFps * count, limits::maxRate);
    traffic.average = traffic.peak;
}

void fixBatching(Scenario& scenario) {
    scenario.batching.automatic = false;
    scenario.search.keepBatching = true;
}

void fixPreprocessing(Scenario& scenario) {
    scenario.search.keepPreprocessing = true;
}

void useGateways(Scenario& scenario) {
    scenario.preprocessing.placement = Placement::Gateway;
    fixPreprocessing(scenario);
}

void scaleOnLoad(Scenario& scenario) {
    scenario.replay.autoscaler.metric = ScalingMetric::Load;
}

void scaleOnQueueTime(Scenario& scenario) {
    scenario.replay.autoscaler.metric = ScalingMetric::QueueTime;
}

} // namespace inferplan

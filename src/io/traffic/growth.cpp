#include "io/traffic/growth.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"

#include <algorithm>

namespace inferplan {
namespace {

void scaleTraffic(Traffic& traffic, const std::string& name, PerSecond peak, PerSecond mean, double growth) {
    if (peak.value <= 0)
        throw InputError(phrase("{} holds no requests. Export a period that had traffic.", name));
    const PerSecond grown = peak * growth;
    const bool plannable = grown >= limits::minRate && grown <= limits::maxRate;
    if (!plannable) {
        throw InputError(phrase("{} times {:g} peaks at {:.3g} requests a second, and plans cover {:g} to {:.0f}. "
                                "Check the growth and the traffic's unit.",
                                name, growth, grown.value, limits::minRate.value, limits::maxRate.value));
    }
    traffic.peak = grown;
    traffic.average = std::clamp(mean * growth, limits::minRate, grown);
}

} // namespace

void applyRecording(Scenario& scenario, Recording recording, double growth) {
    scaleTraffic(scenario.traffic, recording.name, sizingRate(recording), recording.mean, growth);
    ArrivalPattern& pattern = scenario.traffic.pattern;
    pattern.gaps = recording.log ? recording.log->gaps : RecordedGaps{};
    if (recording.log)
        pattern.shape = Shape::Recorded;
    else if (pattern.shape == Shape::Recorded)
        pattern.shape = Shape::Random;
    scenario.replay.traffic = ReplayTraffic::Recorded;
    scenario.replay.duration.reset();
    scenario.replay.recording = {std::make_shared<const Recording>(std::move(recording))};
}

void setGrowth(Scenario& scenario, double growth) {
    Traffic& traffic = scenario.traffic;
    if (const auto& recording = scenario.replay.recording.data)
        scaleTraffic(traffic, recording->name, sizingRate(*recording), recording->mean, growth);
    else
        scaleTraffic(traffic, phrase("The traffic"), traffic.peak, traffic.average, growth);
}

} // namespace inferplan

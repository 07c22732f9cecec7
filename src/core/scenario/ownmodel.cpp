#include "core/scenario/ownmodel.h"

#include "core/scenario/edits.h"

#include <tuple>

namespace inferplan {

Scenario withoutExample(Scenario scenario, const Scenario& example) {
    Scenario fresh = example;
    startAfresh(fresh);
    fresh.preprocessing.time = assumedPreprocessingTime(scenario.model);

    // `parts` ties fields of a scenario together, and they are renewed only if none of them has been changed.
    const auto renew = [&](const auto& parts) {
        if (parts(scenario) == parts(example))
            parts(scenario) = parts(fresh);
    };
    renew([](auto& s) { return std::tie(s.name); });
    renew([](auto& s) { return std::tie(s.preprocessing.time); });
    // A type or a count of preprocessing servers means nothing once the planner may do without them.
    renew([](auto& s) { return std::tie(s.preprocessing.placement, s.preprocessing.gateway, s.gpu.gatewayCount); });
    renew([](auto& s) { return std::tie(s.batching.automatic, s.batching.maxBatch, s.batching.maxDelay); });
    for (const Side side : {Side::Cpu, Side::Gpu}) {
        renew([side](auto& s) { return std::tie(s.side(side).instance); });
        renew([side](auto& s) { return std::tie(s.side(side).precision); });
        renew([side](auto& s) { return std::tie(s.side(side).runtime); });
        renew([side](auto& s) { return std::tie(s.side(side).count); });
    }
    renew([](auto& s) { return std::tie(s.search.instance, s.search.count); });
    renew([](auto& s) { return std::tie(s.search.keepBatching); });
    renew([](auto& s) { return std::tie(s.search.keepPreprocessing); });
    renew([](auto& s) { return std::tie(s.search.precisions); });
    renew([](auto& s) { return std::tie(s.search.prefer); });
    renew([](auto& s) { return std::tie(s.target.gpuLimit); });
    return scenario;
}

Seconds assumedPreprocessingTime(const ModelProfile& model) {
    constexpr Seconds ofASmallPhoto = milliseconds(6);
    return takesPictures(model) ? ofASmallPhoto : Seconds{};
}

bool assumesPreprocessingTime(const Scenario& scenario) {
    const Seconds time = scenario.preprocessing.time;
    return !scenario.model.preprocessTime && time > Seconds{} && time == assumedPreprocessingTime(scenario.model);
}

} // namespace inferplan

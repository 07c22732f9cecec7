#pragma once

#include "core/scenario/scenario.h"

namespace inferplan {

/// Readies a scenario that began as `example` for a model of the user's own. The name, the pins, the batching, the
/// preprocessing time and the rules of the search become those of a new scenario wherever they are still the
/// example's. Whatever the user has changed stays.
[[nodiscard]] Scenario withoutExample(Scenario scenario, const Scenario& example);

/// The preprocessing time for a model that names none: that of a small photo if it takes pictures, or else none.
[[nodiscard]] Seconds assumedPreprocessingTime(const ModelProfile& model);

/// Whether the scenario spends time on preprocessing only because that time is assumed.
[[nodiscard]] bool assumesPreprocessingTime(const Scenario& scenario);

} // namespace inferplan

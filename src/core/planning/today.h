#pragma once

#include "core/planning/job.h"
#include "core/planning/option.h"

namespace inferplan {

/// Returns how the user's present machines serve the scenario, with nothing added to them. It returns nothing when no
/// fleet was entered, or when those machines have no price or cannot run the model at all.
[[nodiscard]] std::optional<Option> todaysFleet(const Job& job, const Scenario& scenario);

} // namespace inferplan

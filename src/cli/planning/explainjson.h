#pragma once

#include "cli/console.h"
#include "present/hardware/topics.h"

namespace inferplan {

/// With `languageOnly`, every figure about the scenario's own model is null.
[[nodiscard]] JsonOutput explainJson(const ExplainedPlan& plan, bool languageOnly);

} // namespace inferplan

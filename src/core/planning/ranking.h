#pragma once

#include "core/planning/planner.h"

namespace inferplan {

/// Screens each instance and precision with short runs, puts them in order, and confirms the front runners.
[[nodiscard]] std::vector<Option> rankCatalog(Workspace& workspace, const Scenario& scenario, const Progress& progress);

} // namespace inferplan

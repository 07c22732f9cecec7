#pragma once

#include "cli/command.h"
#include "core/scenario/scenario.h"

namespace inferplan {

// The flags that `queue` shares with the commands that take a scenario.

[[nodiscard]] std::vector<Flag> arrivalFlags();

/// Applies what the flags for bursts and cameras imply. It comes before applyFieldFlags, which sets their values.
void applyArrivalFlags(const Arguments& arguments, Scenario& scenario);

} // namespace inferplan

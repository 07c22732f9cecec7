#pragma once

#include "cli/command.h"
#include "core/scenario/scenario.h"

namespace inferplan {

/// The market, and each side's type, precision, runtime and count.
[[nodiscard]] std::vector<Flag> machineFlags();
void applyMachineFlags(const Arguments& arguments, Scenario& scenario, const Catalog& catalog, Console& console);

} // namespace inferplan

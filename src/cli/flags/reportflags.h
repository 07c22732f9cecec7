#pragma once

#include "cli/command.h"
#include "core/scenario/scenario.h"

namespace inferplan {

/// `own`, followed by the flags that give a report its title, author, notes and appendices.
[[nodiscard]] std::vector<Flag> withReportFlags(std::vector<Flag> own);
/// Applies those of them that are not a plain field's own.
void applyReportFlags(const Arguments& arguments, Scenario& scenario);

} // namespace inferplan

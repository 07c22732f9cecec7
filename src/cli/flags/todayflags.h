#pragma once

#include "cli/command.h"
#include "core/scenario/scenario.h"

namespace inferplan {

[[nodiscard]] Flag todayFlag();

/// Reads the types and counts of today's fleet, as in "2xg4dn.xlarge+2xc6i.xlarge".
void applyTodayFlag(const Arguments& arguments, TodayFleet& today, const Catalog& catalog);

} // namespace inferplan

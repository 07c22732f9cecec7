#pragma once

#include "cli/command.h"

namespace inferplan {

[[nodiscard]] std::vector<Flag> priceRefreshFlags();

/// Prints what the file would change, and with --apply saves it.
void refreshPricesFrom(const std::string& path, const Arguments& arguments, Console& console);

} // namespace inferplan

#pragma once

#include "cli/arguments.h"

namespace inferplan {

/// The preprocessing time that --photo-size and --scaled-decode imply. Throws InputError.
[[nodiscard]] std::optional<Seconds> photoPreparationFrom(const Arguments& arguments);

} // namespace inferplan

#pragma once

#include "cli/arguments.h"

#include <filesystem>

namespace inferplan {

// Both throw InputError. They compare files and not names, so a link to an input counts as that input.

/// Refuses a command whose outputs would replace one of its inputs, the user's catalog or one another. Only --save may
/// update the scenario that was read, and only a profile may replace a profile.
void refuseOutputsOverInputs(const Arguments& arguments);

/// Does the same for a file that a command writes under a name of its own, such as one in an export's folder.
void refuseOutputOverInputs(const Arguments& arguments, const std::filesystem::path& output);

} // namespace inferplan

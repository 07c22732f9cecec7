#pragma once

#include "cli/command.h"
#include "fields/scenariofields.h"

namespace inferplan {

/// The flags of the plain fields whose keys start with `prefix`, such as "batching.".
[[nodiscard]] std::vector<Flag> fieldFlags(std::string_view prefix);

/// Edits every plain field whose flag is given.
void applyFieldFlags(const Arguments& arguments, Scenario& scenario);

/// Edits one field from a flag, which need not be the field's own, if it is given.
void applyFlagToField(const Arguments& arguments, const std::string& flag, std::string_view key, Scenario& scenario);

/// Reads "90s", "30min", "14h", "2d", or a time of day such as "14:30".
[[nodiscard]] Seconds durationIn(const std::string& flag, std::string_view value, Seconds min, Seconds max);

} // namespace inferplan

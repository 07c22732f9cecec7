#pragma once

#include "cli/command.h"
#include "core/scenario/scenario.h"

namespace inferplan {

/// --traffic and --growth, which every command that plans takes.
[[nodiscard]] std::vector<Flag> recordingFlags();
void applyRecordingFlags(const Arguments& arguments, Scenario& scenario, Console& console);

/// `own`, followed by the flags that say what to replay against what.
[[nodiscard]] std::vector<Flag> withReplayFlags(std::vector<Flag> own);
void applyReplayFlags(const Arguments& arguments, ReplaySettings& settings);

} // namespace inferplan

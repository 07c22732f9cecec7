#pragma once

#include "cli/console.h"
#include "core/replay/replay.h"

namespace inferplan {

// What the commands `replay` and `export` both print about a replay.

/// What became of the requests, whether that meets the target, and the pool at fault.
[[nodiscard]] JsonOutput replayOutcomeJson(const Replay& played);

/// Stays quiet until a run has proved long, and then prints a line every few seconds.
[[nodiscard]] std::function<void(double)> replayProgressOn(Console& console);

} // namespace inferplan

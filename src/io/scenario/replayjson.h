#pragma once

#include "io/scenario/fieldjson.h"

namespace inferplan {

// The parts of a scenario file's "replay" section that are no plain fields: its events and its recording. A log's gaps
// are written once, so they appear here only if the "traffic" section has others.

void readReplayParts(JsonValue object, Scenario& scenario);
[[nodiscard]] StructuredParts replayParts(const Scenario& scenario);

} // namespace inferplan

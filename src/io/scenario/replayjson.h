#pragma once

#include "core/scenario/scenario.h"
#include "io/json/reader.h"
#include "io/json/writer.h"

namespace inferplan {

// The "replay" section of a scenario file. A log's gaps are written once: here only if `traffic` has others.

[[nodiscard]] ReplaySettings readReplayObject(JsonValue object, const Traffic& traffic);
[[nodiscard]] JsonBuilder replayObject(const ReplaySettings& settings, const Traffic& traffic);

// The "deployment" section.

[[nodiscard]] DeploymentSettings readDeploymentObject(JsonValue object);
[[nodiscard]] JsonBuilder deploymentObject(const DeploymentSettings& settings);

} // namespace inferplan

#pragma once

#include "core/workload/profile.h"
#include "io/json/reader.h"
#include "io/json/writer.h"

namespace inferplan {

// A profile as a JSON object, which is either a file of its own or the model in a scenario.

/// Checks the layout only; checkProfile checks the values.
[[nodiscard]] ModelProfile readProfileObject(JsonValue object);
[[nodiscard]] JsonBuilder profileObject(const ModelProfile& profile);

} // namespace inferplan

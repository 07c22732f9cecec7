#pragma once

#include "core/scenario/scenario.h"
#include "io/json/reader.h"
#include "io/json/writer.h"

#include <map>

namespace inferplan {

/// Reads the plain fields, which are those of scenarioFields(), and refuses any key that a scenario does not have.
void readPlainFields(JsonValue root, Scenario& scenario);

/// The keys that are no plain fields, such as "model" and "replay.events", with their values.
using StructuredParts = std::map<std::string, JsonBuilder>;

/// A whole scenario file: every plain field that holds a value, and the other parts in their places.
[[nodiscard]] JsonBuilder scenarioObject(const Scenario& scenario, const StructuredParts& parts);

} // namespace inferplan

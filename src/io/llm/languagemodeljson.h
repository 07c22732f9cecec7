#pragma once

#include "core/workload/languagemodel.h"
#include "io/json/reader.h"
#include "io/json/writer.h"

namespace inferplan {

// The "language_model" section of a scenario file.

void readSection(JsonValue object, std::optional<LanguageModel>& model);
[[nodiscard]] JsonBuilder sectionObject(const LanguageModel& model);

} // namespace inferplan

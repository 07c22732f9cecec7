#pragma once

#include "core/workload/languagemodel.h"

namespace inferplan {

class JsonDocument;

// The config.json of a Hugging Face model. Readers throw InputError, naming the file, the field and the fix.

/// Whether the text is such a file, judged by its keys. It may still be one that the readers refuse.
[[nodiscard]] bool isHuggingFaceConfig(const JsonDocument& document);

[[nodiscard]] LanguageModel readHuggingFaceConfig(const JsonDocument& document);

/// The model that is shown until the user loads one.
[[nodiscard]] const LanguageModel& exampleLanguageModel();

} // namespace inferplan

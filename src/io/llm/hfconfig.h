#pragma once

#include "core/workload/languagemodel.h"

#include <filesystem>
#include <string_view>

namespace inferplan {

class JsonDocument;

// The config.json of a Hugging Face model. Readers throw InputError, naming the file, the field and the fix.

/// Whether the text is such a file, judged by its keys. It may still be one that the readers refuse.
[[nodiscard]] bool isHuggingFaceConfig(const JsonDocument& document);

/// Whether the file is such a configuration, and not an encoder's. False for a file that cannot be read.
[[nodiscard]] bool isLanguageModelFile(const std::filesystem::path& path);

/// `origin` is the name to give the text in messages, and names the model when the text does not.
[[nodiscard]] LanguageModel parseHuggingFaceConfig(std::string_view text, std::string_view origin);
[[nodiscard]] LanguageModel readHuggingFaceConfig(const JsonDocument& document);
[[nodiscard]] LanguageModel loadHuggingFaceConfig(const std::filesystem::path& path);

/// The model that is shown until the user loads one.
[[nodiscard]] const LanguageModel& exampleLanguageModel();

/// What to tell someone who gives such a file where a model to plan for is expected.
[[nodiscard]] std::string noFleetForTokenStreams(std::string_view origin);

} // namespace inferplan

#pragma once

#include "core/hardware/catalog.h"
#include "core/workload/profile.h"

#include <filesystem>

namespace inferplan {

class JsonBuilder;
class JsonDocument;
class JsonValue;

// Readers throw InputError, naming the file, the field and the fix. `origin` is the name to give the text in messages.

[[nodiscard]] ModelProfile parseProfile(std::string_view text, std::string_view origin, const Catalog& catalog);
[[nodiscard]] ModelProfile readProfile(const JsonDocument& document, const Catalog& catalog);
[[nodiscard]] std::string profileToJson(const ModelProfile& profile);

void saveProfile(const ModelProfile& profile, const std::filesystem::path& path);

// A profile as a JSON object, which is either a file of its own or the model in a scenario.

/// Checks the layout only; checkProfile checks the values.
[[nodiscard]] ModelProfile readProfileObject(JsonValue object);
[[nodiscard]] JsonBuilder profileObject(const ModelProfile& profile);

} // namespace inferplan

#pragma once

#include "core/hardware/catalog.h"
#include "core/workload/profile.h"

#include <filesystem>

namespace inferplan {

class JsonDocument;

// Readers throw InputError, naming the file, the field and the fix. `origin` is the name to give the text in messages.

[[nodiscard]] ModelProfile parseProfile(std::string_view text, std::string_view origin, const Catalog& catalog);
[[nodiscard]] ModelProfile readProfile(const JsonDocument& document, const Catalog& catalog);
[[nodiscard]] std::string profileToJson(const ModelProfile& profile);

void saveProfile(const ModelProfile& profile, const std::filesystem::path& path);

} // namespace inferplan

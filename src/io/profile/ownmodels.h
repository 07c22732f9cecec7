#pragma once

#include "core/hardware/catalog.h"
#include "core/workload/profile.h"

#include <filesystem>

namespace inferplan {

// The user's own models are ordinary profiles, one to a file, in the folder "models" of the data folder.

struct OwnModel {
    ModelProfile profile;
    std::filesystem::path path;
};

struct OwnModels {
    std::vector<OwnModel> models;      ///< They are in the order of their files' names.
    std::vector<std::string> problems; ///< There is one for each file that could not be used, which is left as it is.
};

[[nodiscard]] OwnModels loadOwnModels(const Catalog& catalog);

/// Returns the file's path. Its name depends on its content, so that no model replaces another of the same name, and
/// several windows need no lock. Throws InputError.
std::filesystem::path saveOwnModel(const ModelProfile& profile);

/// Throws InputError.
void removeOwnModel(const std::filesystem::path& path);

} // namespace inferplan

#pragma once

#include "io/builtin/builtin.h"
#include "io/import/importfile.h"

namespace inferplan {

/// As the window and the command line read it.
inline ModelProfile importedProfile(const std::filesystem::path& path) {
    return std::get<ModelProfile>(importFile(path, builtinCatalog()).content);
}

} // namespace inferplan

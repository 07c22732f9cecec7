#pragma once

#include "core/hardware/catalog.h"
#include "core/prices/changes.h"

#include <filesystem>
#include <functional>

namespace inferplan {

using CatalogEdit = std::function<void(CatalogChanges&)>;

/// INFERPLAN_DATA_DIR, or else inferplan in XDG_DATA_HOME or ~/.local/share. Empty when none of them is set.
[[nodiscard]] std::filesystem::path dataFolder();
[[nodiscard]] std::filesystem::path userCatalogPath();

// These throw InputError, naming the file, the place and the fix.

[[nodiscard]] CatalogChanges parseUserCatalog(std::string_view text, std::string_view origin);
[[nodiscard]] std::string userCatalogToJson(const CatalogChanges& changes);

/// No changes when there is no file.
[[nodiscard]] CatalogChanges loadUserCatalog();

/// The built-in catalog with the user's changes.
[[nodiscard]] Catalog loadCatalog();

/// Locks the file, reads it afresh, edits it and replaces it in one step. So a broken file is never overwritten, and
/// what another window or command saves stays. Returns what the file now holds.
CatalogChanges editUserCatalog(const CatalogEdit& edit);

} // namespace inferplan

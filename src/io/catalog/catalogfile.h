#pragma once

#include "core/hardware/catalog.h"

namespace inferplan {

struct CatalogText {
    std::string origin; ///< The name to give it in messages.
    std::string content;
};

/// One catalog from several files, which may refer to each other's sources, chips and instance types. An entry replaces
/// one of the same name in an earlier file. Throws InputError, naming the file, the field and the fix.
[[nodiscard]] Catalog parseCatalog(const std::vector<CatalogText>& files);

} // namespace inferplan

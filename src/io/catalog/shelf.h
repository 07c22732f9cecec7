#pragma once

#include "core/prices/changes.h"

#include <list>

namespace inferplan {

/// Makes catalogs and keeps every one for as long as it lives, since results and running jobs point into them.
class CatalogShelf {
public:
    /// `base` must outlive the shelf.
    explicit CatalogShelf(const Catalog& base) : m_base(base) {}

    [[nodiscard]] const Catalog& base() const { return m_base; }
    /// The same object for equal changes. Throws InputError as applyChanges() does.
    [[nodiscard]] const Catalog& catalogWith(const CatalogChanges& changes);

private:
    const Catalog& m_base;
    std::list<std::pair<CatalogChanges, Catalog>> m_made;
};

} // namespace inferplan

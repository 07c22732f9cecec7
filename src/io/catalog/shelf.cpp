#include "io/catalog/shelf.h"

#include "io/catalog/applychanges.h"

namespace inferplan {

const Catalog& CatalogShelf::catalogWith(const CatalogChanges& changes) {
    if (changes == CatalogChanges{})
        return m_base;
    for (const auto& [madeWith, catalog] : m_made) {
        if (madeWith == changes)
            return catalog;
    }
    return m_made.emplace_front(changes, applyChanges(m_base, changes)).second;
}

} // namespace inferplan

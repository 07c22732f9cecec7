#pragma once

#include "io/catalog/usercatalog.h"

#include <QString>

class QWidget;

namespace inferplan {

class Document;

/// Gives the document the user's catalog. A broken one is reported, and plans use the list prices.
void loadOwnCatalog(Document& document, QWidget* window);

// These throw InputError and then change nothing. Where the scenario pins what is gone, the choice is opened again.

/// Changes the catalog that the scenario carries, as an undo step, or else the user's own, which is saved at once.
void editCatalog(Document& document, const QString& action, const CatalogEdit& edit);
/// Has the scenario follow the user's catalog in place of the one that it carries.
void useOwnCatalog(Document& document);
/// The same, after adding what it carries to the user's catalog.
void keepCarriedCatalog(Document& document);

} // namespace inferplan

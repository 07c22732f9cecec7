#include "cli/catalog/commandcatalog.h"

#include "io/builtin/builtin.h"
#include "io/catalog/shelf.h"
#include "io/catalog/usercatalog.h"

namespace inferplan {
namespace {

struct CommandCatalogs {
    CatalogChanges own = loadUserCatalog();
    CatalogShelf shelf{builtinCatalog()};
    const Catalog* current = &shelf.catalogWith(own);
};

std::optional<CommandCatalogs> catalogsOfCommand;

CommandCatalogs& commandCatalogs() {
    return catalogsOfCommand ? *catalogsOfCommand : catalogsOfCommand.emplace();
}

} // namespace

const Catalog& commandCatalog() {
    return *commandCatalogs().current;
}

const CatalogChanges& commandUserChanges() {
    return commandCatalogs().own;
}

void useCatalogOf(const Scenario& scenario) {
    CommandCatalogs& catalogs = commandCatalogs();
    catalogs.current = &catalogs.shelf.catalogWith(scenario.carried.changes ? *scenario.carried.changes : catalogs.own);
}

void forgetCommandCatalog() {
    catalogsOfCommand.reset();
}

} // namespace inferplan

#include "app/catalog/catalogedits.h"

#include "app/document/document.h"
#include "app/widgets/dialogs.h"
#include "core/planning/edits.h"
#include "i18n/phrase.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/catalogedits.h"
#include "io/scenario/checks.h"

#include <QCoreApplication>

namespace inferplan {
namespace {

Scenario fittedTo(Scenario scenario, const Catalog& catalog) {
    try {
        checkProfile(scenario.model, catalog);
    } catch (const FieldError& error) {
        throw InputError(phrase("The model has a timing on a device that would be gone. {}", error.what()));
    }
    try {
        checkScenario(scenario, catalog);
    } catch (const FieldError&) {
        const bool isThere =
            scenario.market.provider == anyChoice || catalog.provider(scenario.market.provider) != nullptr;
        setMarket(scenario, isThere ? scenario.market : Market{.pricing = scenario.market.pricing}, catalog);
    }
    return scenario;
}

} // namespace

void loadOwnCatalog(Document& document, QWidget* window) {
    attempt(window, QCoreApplication::translate("CatalogEdits", "Your Catalog"),
            [&document] { document.setOwnChanges(loadUserCatalog()); });
}

void editCatalog(Document& document, const QString& action, const CatalogEdit& edit) {
    Scenario scenario = document.scenario();
    const auto editAndFit = [&](CatalogChanges& changes) {
        edit(changes);
        scenario = fittedTo(scenario, applyChanges(document.baseCatalog(), changes));
    };
    if (scenario.carried.changes) {
        CatalogChanges changes = *scenario.carried.changes;
        editAndFit(changes);
        scenario.carried.changes = std::make_shared<const CatalogChanges>(std::move(changes));
    } else {
        document.setOwnChanges(editUserCatalog(editAndFit));
    }
    document.edit(action, [&](Scenario& edited) { edited = scenario; });
}

void useOwnCatalog(Document& document) {
    document.edit(QCoreApplication::translate("CatalogEdits", "Use My Catalog"), [&](Scenario& scenario) {
        scenario.carried = {};
        scenario = fittedTo(scenario, document.ownCatalog());
    });
}

void keepCarriedCatalog(Document& document) {
    document.setOwnChanges(editUserCatalog([&](CatalogChanges& own) { mergeChanges(own, document.changes()); }));
    useOwnCatalog(document);
}

} // namespace inferplan

#include "app/profile/profileactions.h"

#include "app/document/document.h"
#include "app/profile/profiledialog.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/qttext.h"
#include "core/planning/edits.h"
#include "io/profile/profilefile.h"

#include <QMenu>

namespace inferplan {

ProfileActions::ProfileActions(QMenu& menu, Document& document, QWidget* window)
    : QObject(window), m_document(document), m_window(window) {
    menu.addSeparator();
    menu.addAction(tr("&New Profile…"), this, &ProfileActions::create)->setObjectName("newProfileAction");
    menu.addAction(tr("&Edit Profile…"), QKeySequence(tr("Ctrl+E")), this, &ProfileActions::edit)
        ->setObjectName("editProfileAction");
    menu.addAction(tr("&Save Profile As…"), this, &ProfileActions::save)->setObjectName("saveProfileAction");
}

void ProfileActions::create() {
    ProfileDialog dialog({.name = tr("My model").toStdString()}, m_document.catalog(), m_window);
    dialog.setWindowTitle(tr("New Model Profile"));
    if (dialog.exec() == QDialog::Accepted)
        m_document.edit(tr("New Profile"), [&](Scenario& scenario) { setModel(scenario, dialog.profile()); });
}

void ProfileActions::edit() {
    ProfileDialog dialog(m_document.scenario().model, m_document.catalog(), m_window);
    if (dialog.exec() != QDialog::Accepted)
        return;
    m_document.edit(tr("Edit Profile"), [model = dialog.profile()](Scenario& scenario) {
        // The scenario's own preprocessing time stands, unless that is what was edited.
        if (model.preprocessTime == scenario.model.preprocessTime)
            scenario.model = model;
        else
            setModel(scenario, model);
    });
}

void ProfileActions::save() {
    const ModelProfile model = m_document.scenario().model;
    const QString title = tr("Save Profile");
    const QString path =
        askSavePath(m_window, title, fileNameFor(model.name, "json"), tr("Model profiles (*.json)"), FileKind::Profile);
    if (!path.isEmpty())
        attempt(m_window, title, [&] { saveProfile(model, toPath(path)); });
}

} // namespace inferplan

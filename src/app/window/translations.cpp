#include "app/window/translations.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QLocale>
#include <QTranslator>

namespace inferplan {
namespace {

bool installTranslator(const QString& name, const QString& folder) {
    auto* translator = new QTranslator(QCoreApplication::instance());
    return translator->load(QLocale(), name, "_", folder) && QCoreApplication::installTranslator(translator);
}

} // namespace

void installTranslations() {
    // Qt's own dialogs follow only when we do, so that the window is never in two languages.
    if (installTranslator("inferplan", ":/i18n"))
        installTranslator("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
}

} // namespace inferplan

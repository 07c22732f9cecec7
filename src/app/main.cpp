#include "app/catalog/catalogedits.h"
#include "app/document/recovery.h"
#include "app/widgets/qttext.h"
#include "app/window/mainwindow.h"
#include "app/window/thememenu.h"
#include "app/window/translations.h"
#include "core/version.h"
#include "io/builtin/builtin.h"

#include <QApplication>
#include <QCommandLineParser>

#include <cstdio>

namespace {

/// Answers --help and --version, which need no display, and exits on a wrong argument.
QStringList filesToOpen(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    QCommandLineParser parser;
    parser.setApplicationDescription(QCoreApplication::translate("main", "Capacity planner for model inference."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("SCENARIO", QCoreApplication::translate("main", "A scenario to open."), "[SCENARIO]");
    parser.addOption({"model", QCoreApplication::translate("main", "A model to plan for."), "FILE"});
    parser.process(application);
    return parser.positionalArguments() + parser.values("model");
}

bool hasDisplay() {
#ifdef Q_OS_LINUX
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

} // namespace

int main(int argc, char** argv) {
    using namespace inferplan;
    QApplication::setOrganizationName("inferplan");
    QApplication::setApplicationName("inferplan");
    QApplication::setApplicationVersion(toQt(version()));
    const QStringList files = filesToOpen(argc, argv);
    if (!hasDisplay()) {
        std::fputs("inferplan: there is no display. For a plan as text, run: inferplan-cli plan\n", stderr);
        return 2;
    }

    const QApplication application(argc, argv);
    QApplication::setDesktopFileName("inferplan");
    QApplication::setWindowIcon(QIcon(":/inferplan.svg"));
    installTranslations();
    applySavedTheme();
    MainWindow window(builtinCatalog());
    window.show();
    Recovery recovery(window.document());
    QTimer::singleShot(0, &window, [&] {
        loadOwnCatalog(window.document(), &window);
        window.models().loadKept();
        recovery.offerLostWork(&window, builtinCatalog());
        window.files().openFiles(files);
    });
    return QApplication::exec();
}

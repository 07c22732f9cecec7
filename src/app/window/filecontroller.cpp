#include "app/window/filecontroller.h"

#include "app/document/document.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/qttext.h"
#include "core/scenario/edits.h"
#include "io/builtin/builtin.h"
#include "io/catalog/usercatalog.h"
#include "io/files/files.h"
#include "io/scenario/checks.h"

#include <QAbstractSpinBox>
#include <QDir>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace inferplan {
namespace {

constexpr auto recentFilesKey = "recentFiles";
constexpr int mostRecentFiles = 8;

void rememberFile(const QString& path) {
    QSettings settings;
    QStringList paths = settings.value(recentFilesKey).toStringList();
    paths.removeAll(path);
    paths.prepend(path);
    settings.setValue(recentFilesKey, paths.mid(0, mostRecentFiles));
}

} // namespace

FileController::FileController(Document& document, QWidget* window)
    : m_document(document),
      m_window(window),
      m_importer(document, window,
                 [this](const Scenario& scenario, const QString& path) { return openScenario(scenario, path); }) {
    noteInputFile(window, toQt(userCatalogPath().string()));
    connect(&document, &Document::fileStateChanged, this,
            [this] { noteInputFile(m_window, m_document.path(), FileKind::Scenario); });
}

bool FileController::openFiles(const QStringList& paths) {
    commitTyping();
    return m_importer.importFiles(paths);
}

bool FileController::openScenario(const Scenario& scenario, const QString& path) {
    if (!scenario.carried.changes) // It was read with the catalog of the scenario that it replaces.
        checkScenario(scenario, m_document.ownCatalog());
    const QByteArray digestBefore = m_document.fileDigest();
    if (!mayDiscard())
        return false;
    // If the changes were saved to this very file, then the window already shows what the file now holds.
    if (m_document.fileDigest() == digestBefore || !isSameFile(toPath(path), toPath(m_document.path())))
        m_document.reset(scenario, QFileInfo(path).absoluteFilePath());
    rememberFile(m_document.path());
    return true;
}

void FileController::askToOpen() {
    openFiles(askOpenPaths(m_window, tr("Open"), tr("All files (*);;Scenarios and profiles (*.json)")));
}

void FileController::askToLoadModel() {
    openFiles(askOpenPaths(m_window, tr("Load Model or Benchmarks"),
                           tr("All files (*);;ONNX models (*.onnx);;Profiles (*.json);;"
                              "Benchmarks (*.log *.txt *.csv *.tsv *.json)")));
}

void FileController::askToLoadTraffic() {
    openFiles(askOpenPaths(m_window, tr("Load Traffic"),
                           tr("All files (*);;Logs and exports (*.csv *.tsv *.json *.log *.txt)")));
}

void FileController::startNew() {
    if (!mayDiscard())
        return;
    Scenario scenario = referenceScenario();
    startAfresh(scenario);
    m_document.reset(std::move(scenario));
}

bool FileController::save() {
    return m_document.path().isEmpty() ? saveAs() : saveTo(m_document.path());
}

bool FileController::saveAs() {
    const QString name =
        m_document.path().isEmpty() ? fileNameFor(m_document.scenario().name, "json") : m_document.path();
    const QString path = askSavePath(m_window, tr("Save Scenario"), name, tr("Scenarios (*.json)"), FileKind::Scenario);
    return !path.isEmpty() && saveTo(path);
}

bool FileController::saveTo(const QString& path) {
    commitTyping();
    if (isSameFile(toPath(path), toPath(m_document.path())) && m_document.hasChangedOnDisk()) {
        const int answer = askAboutChangedFile();
        if (answer != QMessageBox::Yes)
            return answer == QMessageBox::Save && saveAs();
    }
    return attempt(m_window, tr("Save Scenario"), [&] {
        m_document.saveAs(path);
        rememberFile(path);
    });
}

int FileController::askAboutChangedFile() {
    QMessageBox box(QMessageBox::Warning, tr("Save Scenario"),
                    tr("%1 has changed on disk since it was opened or saved here. Replacing it loses those changes.")
                        .arg(QDir::toNativeSeparators(m_document.path())),
                    QMessageBox::Yes | QMessageBox::Save | QMessageBox::Cancel, m_window);
    box.setTextFormat(Qt::PlainText);
    box.button(QMessageBox::Yes)->setText(tr("&Replace"));
    box.button(QMessageBox::Save)->setText(tr("Save &As…"));
    box.setDefaultButton(QMessageBox::Save);
    return box.exec();
}

bool FileController::mayDiscard() {
    commitTyping();
    if (!m_document.isModified())
        return true;
    QMessageBox box(QMessageBox::Question, tr("Unsaved Changes"), tr("Save the changes to this scenario first?"),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, m_window);
    box.setDefaultButton(QMessageBox::Save);
    const int answer = box.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void FileController::fillRecentMenu(QMenu& menu) {
    menu.clear();
    for (const QString& path : QSettings().value(recentFilesKey).toStringList())
        menu.addAction(menuText(QDir::toNativeSeparators(path)), this, [this, path] { openFile(path); });
    if (menu.isEmpty())
        menu.addAction(tr("No recent files"))->setEnabled(false);
}

void FileController::fillExamplesMenu(QMenu& menu) {
    for (const BuiltinEntry& example : exampleScenarios()) {
        menu.addAction(menuText(toQt(example.name)), this, [this, id = example.id] {
            if (!mayDiscard())
                return;
            m_document.reset(exampleScenario(id).value());
            m_document.markAsExample();
        });
    }
}

void FileController::commitTyping() {
    if (auto* box = qobject_cast<QAbstractSpinBox*>(m_window->focusWidget()))
        emit box->editingFinished();
}

} // namespace inferplan

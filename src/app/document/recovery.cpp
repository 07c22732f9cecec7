#include "app/document/recovery.h"

#include "app/document/document.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/qttext.h"
#include "core/text/inputerror.h"
#include "io/catalog/usercatalog.h"
#include "io/files/files.h"
#include "io/scenario/scenariofile.h"

#include <QDateTime>
#include <QDir>
#include <QMessageBox>
#include <QPushButton>
#include <QUuid>

namespace inferplan {
namespace {

QDir recoveryFolder() {
    QDir folder(QFile::decodeName((dataFolder() / "recovery").c_str()));
    folder.mkpath(".");
    return folder;
}

void removeCopy(const QString& stem) {
    QFile::remove(stem + ".json");
    QFile::remove(stem + ".origin");
}

/// The file that the changes were made to. Empty when they never had one.
QString originOf(const QString& stem) {
    QFile file(stem + ".origin");
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

} // namespace

Recovery::Recovery(Document& document)
    : m_document(document),
      m_stem(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128))),
      m_lock(m_stem + ".lock") {
    m_lock.tryLock();
    // Writing waits for a pause, so that it never holds up a drag.
    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::seconds(1));
    connect(&m_pause, &QTimer::timeout, this, &Recovery::updateCopy);
    connect(&document, &Document::changed, &m_pause, qOverload<>(&QTimer::start));
    connect(&document, &Document::fileStateChanged, this, [this] {
        if (!m_document.isModified())
            removeCopy(m_stem);
    });
}

Recovery::~Recovery() {
    removeCopy(m_stem);
}

bool Recovery::updateCopy() {
    if (!m_document.isModified())
        return false;
    try {
        writeFileAtomically(toPath(m_stem + ".origin"), m_document.path().toStdString());
        saveScenario(m_document.scenarioToSave(), toPath(m_stem + ".json"));
    } catch (const InputError& error) { // A dialog after every edit would be worse than having no copy.
        qWarning("No recovery copy: %s", error.what());
        return false;
    }
    emit copyWritten();
    return true;
}

void Recovery::offerLostWork(QWidget* window, const Catalog& catalog) {
    const QDir folder = recoveryFolder();
    for (const QFileInfo& entry : folder.entryInfoList({"*.json", "*.lock"}, QDir::Files, QDir::Time)) {
        const QString stem = folder.filePath(entry.completeBaseName());
        QLockFile lock(stem + ".lock");
        lock.setStaleLockTime(0); // Only the end of its process frees a copy, however long a window stays open.
        // Taking a dead window's lock also clears it away.
        if (lock.tryLock() && entry.suffix() == "json" && offer(stem, window, catalog))
            return;
    }
}

bool Recovery::offer(const QString& stem, QWidget* window, const Catalog& catalog) {
    const QString origin = originOf(stem);
    const QString when = QFileInfo(stem + ".json").lastModified().toString("yyyy-MM-dd HH:mm");
    const QString what = origin.isEmpty() ? tr("a new scenario") : QDir::toNativeSeparators(origin);
    QMessageBox box(QMessageBox::Question, tr("Recover Unsaved Work"),
                    tr("inferplan stopped with unsaved changes to %1, last made at %2. Restore them?").arg(what, when),
                    QMessageBox::Yes | QMessageBox::Discard | QMessageBox::Cancel, window);
    box.setTextFormat(Qt::PlainText);
    box.button(QMessageBox::Yes)->setText(tr("&Restore"));
    box.button(QMessageBox::Discard)->setText(tr("&Discard"));
    box.button(QMessageBox::Cancel)->setText(tr("&Later"));
    box.setDefaultButton(QMessageBox::Yes);
    const int answer = box.exec();
    if (answer == QMessageBox::Discard)
        removeCopy(stem);
    const auto restore = [&] { m_document.reset(loadScenario(toPath(stem + ".json"), catalog), origin); };
    if (answer != QMessageBox::Yes || !attempt(window, box.windowTitle(), restore))
        return false;
    m_document.undoStack().resetClean();
    if (updateCopy())
        removeCopy(stem);
    return true;
}

} // namespace inferplan

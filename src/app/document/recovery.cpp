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

/// Empty when the user has no data folder. No copies are kept then.
std::optional<QDir> recoveryFolder() {
    if (dataFolder().empty())
        return std::nullopt;
    QDir folder(dataFolder() / "recovery");
    folder.mkpath(".");
    return folder;
}

QString newCopyStem() {
    const std::optional<QDir> folder = recoveryFolder();
    return folder ? folder->filePath(QUuid::createUuid().toString(QUuid::Id128)) : QString();
}

void removeCopy(const QString& stem) {
    if (stem.isEmpty())
        return;
    for (const char* suffix : {".json", ".origin", ".digest"})
        QFile::remove(stem + suffix);
}

/// Reads one of the small files beside a copy. Empty when it is missing.
QByteArray noteBesideCopy(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

Recovery::Recovery(Document& document) : m_document(document), m_stem(newCopyStem()), m_lock(m_stem + ".lock") {
    if (m_stem.isEmpty())
        return;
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
        writeFileAtomically(toPath(m_stem + ".digest"), m_document.fileDigest().toStdString());
        saveScenario(m_document.scenarioToSave(), toPath(m_stem + ".json"));
    } catch (const InputError& error) { // A dialog after every edit would be worse than having no copy.
        qWarning("No recovery copy: %s", error.what());
        return false;
    }
    emit copyWritten();
    return true;
}

void Recovery::offerLostWork(QWidget* window, const Catalog& catalog) {
    const std::optional<QDir> folder = recoveryFolder();
    if (!folder)
        return;
    for (const QFileInfo& entry : folder->entryInfoList({"*.json", "*.lock"}, QDir::Files, QDir::Time)) {
        const QString stem = folder->filePath(entry.completeBaseName());
        QLockFile lock(stem + ".lock");
        lock.setStaleLockTime(0); // Only the end of its process frees a copy, however long a window stays open.
        // Taking a dead window's lock also clears it away.
        if (lock.tryLock() && entry.suffix() == "json" && offer(stem, window, catalog))
            return;
    }
}

bool Recovery::offer(const QString& stem, QWidget* window, const Catalog& catalog) {
    const QString origin = QString::fromUtf8(noteBesideCopy(stem + ".origin"));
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
    m_document.setFileDigest(noteBesideCopy(stem + ".digest")); // The file may have changed since the crash.
    m_document.undoStack().resetClean();
    if (updateCopy())
        removeCopy(stem);
    return true;
}

} // namespace inferplan

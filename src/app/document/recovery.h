#pragma once

#include <QLockFile>
#include <QTimer>

class QWidget;

namespace inferplan {

class Document;
struct Catalog;

/// Keeps a copy of the document's unsaved changes in the user's data folder, so that a crash loses at most the last
/// second. Each running window locks its own copy; one that nobody has locked was left by a crash.
class Recovery : public QObject {
    Q_OBJECT

public:
    explicit Recovery(Document& document);
    /// An orderly end: the user has saved or discarded the changes, so the copy goes.
    ~Recovery() override;

    /// Asks about each copy that a crash left, newest first, until one is restored.
    void offerLostWork(QWidget* window, const Catalog& catalog);

signals:
    void copyWritten();

private:
    bool updateCopy();
    /// Whether the work was restored.
    bool offer(const QString& stem, QWidget* window, const Catalog& catalog);

    Document& m_document;
    QString m_stem; ///< The copy's path without its suffix. Empty when there is no folder for one.
    QLockFile m_lock;
    QTimer m_pause;
};

} // namespace inferplan

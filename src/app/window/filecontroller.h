#pragma once

#include "app/import/importer.h"

class QMenu;

namespace inferplan {

/// Opens and saves the document, with the questions and messages that go with it. A file that cannot be used leaves
/// the document as it was.
class FileController : public QObject {
    Q_OBJECT

public:
    FileController(Document& document, QWidget* window);

    /// Every file that is opened, dropped or named on the command line comes through here.
    bool openFiles(const QStringList& paths);
    bool openFile(const QString& path) { return openFiles({path}); }
    [[nodiscard]] Importer& importer() { return m_importer; }

    void askToOpen();
    void askToLoadModel();
    void askToLoadTraffic();
    void startNew();
    bool save();
    bool saveAs();
    /// Offers to save any changes. False when the user wants to go on with them.
    [[nodiscard]] bool mayDiscard();

    void fillRecentMenu(QMenu& menu);
    void fillExamplesMenu(QMenu& menu);

    /// Takes in what has been typed into the focused box and not yet confirmed.
    void commitTyping();

private:
    bool openScenario(const Scenario& scenario, const QString& path);
    bool saveTo(const QString& path);
    /// Returns the button that was pressed: Yes to replace the file, Save for another name, or Cancel.
    int askAboutChangedFile();

    Document& m_document;
    QWidget* m_window;
    Importer m_importer;
};

} // namespace inferplan

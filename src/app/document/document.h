#pragma once

#include "core/scenario/scenario.h"
#include "io/catalog/shelf.h"

#include <QObject>
#include <QUndoStack>

#include <functional>

namespace inferplan {

/// The open scenario, its file and its undo history. Every change to the scenario goes through it.
class Document : public QObject {
    Q_OBJECT

public:
    using Change = std::function<void(Scenario&)>;

    /// `base` is the catalog that the user's changes apply to. It must outlive the document.
    Document(Scenario scenario, const Catalog& base, QObject* parent = nullptr);
    ~Document() override;

    [[nodiscard]] const Scenario& scenario() const { return m_scenario; }
    /// The scenario with the entries of the catalog that it uses, as a file holds it.
    [[nodiscard]] Scenario scenarioToSave() const;

    // Every catalog lives as long as the document, so results and running jobs may point into an earlier one.

    /// The catalog that the scenario is planned with: that of changes().
    [[nodiscard]] const Catalog& catalog() const { return *m_catalog; }
    [[nodiscard]] const Catalog& ownCatalog() const { return *m_ownCatalog; }
    [[nodiscard]] const Catalog& baseCatalog() const { return m_shelf.base(); }
    /// Those that the scenario carries, or else the user's own.
    [[nodiscard]] const CatalogChanges& changes() const;
    void setOwnChanges(CatalogChanges changes);

    /// One undo step, named `text`. A change that throws, or alters nothing, leaves no trace.
    void edit(const QString& text, const Change& change);
    /// The same, but it joins the step before, if that has the same name, until endGesture(). A drag is thus one step.
    void editInGesture(const QString& text, const Change& change);
    void endGesture() { ++m_gesture; }

    /// Says that the scenario is an example, whose settings a model of the user's own should not inherit.
    void markAsExample();
    /// Returns the scenario without what it still owes to an example.
    [[nodiscard]] Scenario ownScenario() const;
    /// Like edit(), for a change that brings in the user's own model. It starts from ownScenario().
    void editAsOwn(const QString& text, const Change& change);

    /// Starts afresh, with no history. `path` is empty for a scenario that has no file yet.
    void reset(Scenario scenario, const QString& path = {});
    /// Throws InputError.
    void saveAs(const QString& path);

    [[nodiscard]] const QString& path() const { return m_path; }
    /// Stands for what the file held when it was last opened or saved.
    [[nodiscard]] const QByteArray& fileDigest() const { return m_fileDigest; }
    void setFileDigest(const QByteArray& digest) { m_fileDigest = digest; }
    /// Whether the file now holds something else. One that has been deleted has nothing to lose, and has not.
    [[nodiscard]] bool hasChangedOnDisk() const;
    [[nodiscard]] bool isModified() const { return !m_undoStack.isClean(); }
    [[nodiscard]] QUndoStack& undoStack() { return m_undoStack; }

signals:
    /// The scenario, or the catalog that it is planned with.
    void changed(const inferplan::Scenario& scenario);
    /// Another scenario has taken the place of the one before.
    void wasReset();
    /// The path, or whether there are unsaved changes.
    void fileStateChanged();

private:
    class EditScenario;

    void show(Scenario scenario);

    Scenario m_scenario;
    std::optional<Scenario> m_example; ///< The example as it was opened, until the scenario is saved.
    bool m_hasOwnModel = false;        ///< Undo takes this back too.
    CatalogChanges m_ownChanges;
    CatalogShelf m_shelf;
    const Catalog* m_ownCatalog;
    const Catalog* m_catalog;
    QString m_path;
    QByteArray m_fileDigest;
    QUndoStack m_undoStack;
    int m_gesture = 0;
};

} // namespace inferplan

#include "app/document/document.h"

#include "app/widgets/qttext.h"
#include "core/scenario/ownmodel.h"
#include "io/catalog/carry.h"
#include "io/scenario/checks.h"
#include "io/scenario/scenariofile.h"

#include <QCryptographicHash>
#include <QFileInfo>

namespace inferplan {
namespace {

/// Digests the content, since a time stamp also changes when nothing else does, and a copy can keep an old one.
QByteArray digestOfFile(const QString& path) {
    QFile file(path);
    QCryptographicHash hash(QCryptographicHash::Sha1);
    return QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) && hash.addData(&file) ? hash.result()
                                                                                             : QByteArray();
}

} // namespace

class Document::EditScenario final : public QUndoCommand {
public:
    EditScenario(Document& document, const QString& text, Scenario after, bool bringsOwnModel = false)
        : QUndoCommand(text),
          m_document(document),
          m_before(document.m_scenario),
          m_after(std::move(after)),
          m_gesture(document.m_gesture),
          m_leavesExample(bringsOwnModel && !document.m_hasOwnModel) {}

    void undo() override {
        if (m_leavesExample)
            m_document.m_hasOwnModel = false;
        m_document.show(m_before);
    }

    void redo() override {
        if (m_leavesExample)
            m_document.m_hasOwnModel = true;
        m_document.show(m_after);
    }

    [[nodiscard]] int id() const override { return m_gesture; }

    bool mergeWith(const QUndoCommand* other) override {
        if (other->text() != text())
            return false;
        m_after = static_cast<const EditScenario*>(other)->m_after;
        setObsolete(m_after == m_before);
        return true;
    }

private:
    Document& m_document;
    Scenario m_before;
    Scenario m_after;
    int m_gesture;
    bool m_leavesExample;
};

Document::Document(Scenario scenario, const Catalog& base, QObject* parent)
    : QObject(parent), m_shelf(base), m_ownCatalog(&base), m_catalog(&base) {
    show(std::move(scenario));
    m_undoStack.setUndoLimit(200);
    connect(&m_undoStack, &QUndoStack::cleanChanged, this, &Document::fileStateChanged);
}

Document::~Document() {
    m_undoStack.disconnect(); // It reports being emptied as it goes.
}

Scenario Document::scenarioToSave() const {
    return packedScenario(m_scenario, m_ownChanges, baseCatalog());
}

const CatalogChanges& Document::changes() const {
    return m_scenario.carried.changes ? *m_scenario.carried.changes : m_ownChanges;
}

void Document::setOwnChanges(CatalogChanges changes) {
    m_ownCatalog = &m_shelf.catalogWith(changes);
    m_ownChanges = std::move(changes);
    if (!m_scenario.carried.changes && std::exchange(m_catalog, m_ownCatalog) != m_ownCatalog)
        emit changed(m_scenario);
}

void Document::edit(const QString& text, const Change& change) {
    endGesture();
    editInGesture(text, change);
    endGesture();
}

void Document::editInGesture(const QString& text, const Change& change) {
    Scenario next = m_scenario;
    change(next);
    if (next != m_scenario)
        m_undoStack.push(new EditScenario(*this, text, std::move(next)));
}

void Document::markAsExample() {
    m_example = m_scenario;
    m_hasOwnModel = false;
}

Scenario Document::ownScenario() const {
    return m_example && !m_hasOwnModel ? withoutExample(m_scenario, *m_example) : m_scenario;
}

void Document::editAsOwn(const QString& text, const Change& change) {
    Scenario next = ownScenario();
    change(next);
    endGesture();
    if (next != m_scenario)
        m_undoStack.push(new EditScenario(*this, text, std::move(next), true));
    endGesture();
}

void Document::reset(Scenario scenario, const QString& path) {
    m_example.reset();
    m_path = path;
    m_fileDigest = digestOfFile(path);
    m_undoStack.clear();
    show(unpackedScenario(std::move(scenario), m_ownChanges, baseCatalog()));
    emit wasReset();
    emit fileStateChanged();
}

void Document::saveAs(const QString& path) {
    checkScenario(m_scenario, catalog()); // Undo can bring back the name of a machine that has been removed since.
    saveScenario(scenarioToSave(), toPath(path));
    m_example.reset();
    m_path = path;
    m_fileDigest = digestOfFile(path);
    m_undoStack.setClean();
    emit fileStateChanged();
}

bool Document::hasChangedOnDisk() const {
    return QFileInfo(m_path).isFile() && digestOfFile(m_path) != m_fileDigest;
}

void Document::show(Scenario scenario) {
    if (scenario.carried.changes != m_scenario.carried.changes)
        m_catalog = scenario.carried.changes ? &m_shelf.catalogWith(*scenario.carried.changes) : m_ownCatalog;
    m_scenario = std::move(scenario);
    emit changed(m_scenario);
}

} // namespace inferplan

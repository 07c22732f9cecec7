#include "app/traffic/incidenteditor.h"

#include "app/widgets/qttext.h"
#include "present/format.h"
#include "present/traffic/trafficnames.h"
#include "ui_incidenteditor.h"

#include <QMenu>

namespace inferplan {
namespace {

constexpr Seconds oneMinute{60};

} // namespace

IncidentEditor::IncidentEditor(QWidget* parent) : QWidget(parent), m_ui(std::make_unique<Ui::IncidentEditor>()) {
    m_ui->setupUi(this);
    auto* menu = new QMenu(this);
    menu->addAction(tr("Lose a machine"), this, [this] { add(IncidentKind::MachineLost); });
    menu->addAction(tr("Reclaim the spot machines"), this, [this] { add(IncidentKind::SpotReclaimed); });
    menu->addAction(tr("Surge"), this, [this] { add(IncidentKind::Surge); });
    m_ui->add->setMenu(menu);
    connect(m_ui->remove, &QPushButton::clicked, this, &IncidentEditor::removeSelected);
    connect(m_ui->list, &QListWidget::currentRowChanged, this, &IncidentEditor::showSelected);

    m_ui->machines->setBounds({1, limits::maxReplayMachines, true});
    m_ui->factor->setBounds({0, limits::maxSurgeFactor});
    m_ui->duration->setBounds({0.1, limits::maxReplayDuration / oneMinute});
    using Value = std::optional<double>;
    onEdit(m_ui->at, [](Incident& incident, Value time, Seconds unit) {
        incident.at = time ? std::optional(unit * *time) : std::nullopt;
    });
    onEdit(m_ui->machines,
           [](Incident& incident, Value count, Seconds /*unit*/) { incident.machines = static_cast<int>(*count); });
    onEdit(m_ui->factor, [](Incident& incident, Value factor, Seconds /*unit*/) { incident.factor = *factor; });
    onEdit(m_ui->duration,
           [](Incident& incident, Value minutes, Seconds /*unit*/) { incident.duration = oneMinute * *minutes; });
}

IncidentEditor::~IncidentEditor() = default;

void IncidentEditor::setDocument(Document& document) {
    m_document = &document;
}

void IncidentEditor::showScenario(const Scenario& scenario) {
    const std::vector<Incident>& incidents = scenario.replay.incidents;
    const TimeUnit unit = TimeUnit::forReplayOf(scenario);
    QListWidget& list = *m_ui->list;
    const QSignalBlocker blocker(list);
    const int row = std::max(0, list.currentRow());
    list.clear();
    for (const Incident& incident : incidents) {
        list.addItem(tr("%1, at %2")
                         .arg(toQt(capitalised(incidentName(incident))),
                              incident.at ? toQt(unit.format(*incident.at)) : tr("the peak")));
    }
    list.setCurrentRow(std::min(row, list.count() - 1));
    list.setVisible(!incidents.empty());
    m_ui->invitation->setVisible(incidents.empty());
    m_ui->add->setEnabled(list.count() < limits::maxIncidents);
    m_ui->remove->setEnabled(!incidents.empty());
    showSelected();
}

void IncidentEditor::add(IncidentKind kind) {
    m_document->edit(tr("Add event"), [kind](Scenario& scenario) { scenario.replay.incidents.push_back({kind}); });
    m_ui->list->setCurrentRow(m_ui->list->count() - 1);
}

void IncidentEditor::removeSelected() {
    m_document->edit(tr("Remove event"), [row = m_ui->list->currentRow()](Scenario& scenario) {
        if (std::vector<Incident>& incidents = scenario.replay.incidents; row >= 0 && row < std::ssize(incidents))
            incidents.erase(incidents.begin() + row);
    });
}

void IncidentEditor::onEdit(NumberBox* box, void (*set)(Incident&, std::optional<double>, Seconds timeUnit)) {
    connect(box, &NumberBox::edited, this, [this, set](std::optional<double> value) {
        m_document->edit(tr("Change event"), [&, row = m_ui->list->currentRow()](Scenario& scenario) {
            if (std::vector<Incident>& incidents = scenario.replay.incidents; row >= 0 && row < std::ssize(incidents))
                set(incidents[row], value, TimeUnit::forLength(replayDuration(scenario)).size);
        });
    });
}

void IncidentEditor::showSelected() {
    const Scenario& scenario = m_document->scenario();
    const int row = m_ui->list->currentRow();
    const bool any = row >= 0 && row < std::ssize(scenario.replay.incidents);
    const Incident incident = any ? scenario.replay.incidents[row] : Incident{};
    QFormLayout& fields = *m_ui->fieldLayout;
    fields.setRowVisible(m_ui->at, any);
    fields.setRowVisible(m_ui->machines, any && incident.kind == IncidentKind::MachineLost);
    fields.setRowVisible(m_ui->factor, incident.kind == IncidentKind::Surge);
    fields.setRowVisible(m_ui->duration, incident.kind == IncidentKind::Surge);

    const Seconds length = replayDuration(scenario);
    const TimeUnit unit = TimeUnit::forLength(length);
    m_ui->at->setUnit(toQt(unit.name));
    m_ui->at->setBounds({0, length / unit.size});
    m_ui->at->showValue(incident.at ? std::optional(*incident.at / unit.size) : std::nullopt);
    m_ui->machines->showValue(incident.machines);
    m_ui->factor->showValue(incident.factor);
    m_ui->duration->showValue(incident.duration / oneMinute);
}

} // namespace inferplan

#include "app/export/reportdialog.h"

#include "app/widgets/qttext.h"
#include "fields/reportfields.h"
#include "present/plan/cards.h"
#include "ui_reportdialog.h"

#include <QPushButton>

namespace inferplan {

ReportDialog::ReportDialog(const Scenario& scenario, QWidget* parent)
    : QDialog(parent), m_ui(std::make_unique<Ui::ReportDialog>()) {
    m_ui->setupUi(this);
    m_ui->buttons->button(QDialogButtonBox::Ok)->setText(tr("&Export…"));
    m_ui->title->setText(toQt(scenario.name));
    m_ui->title->setPlaceholderText(toQt(scenario.model.name));
    m_ui->title->selectAll();
    m_ui->author->setText(toQt(scenario.report.author));
    m_ui->notes->setPlainText(toQt(scenario.report.notes));
    m_ui->problem->setTone(Tone::Bad);
    for (const std::string_view name : appendixNames())
        boxOf(name).setChecked(std::get<bool>(appendixField(name).member.get(scenario)));
    // A deadline has no traffic to replay, and the hardware appendix explains a service that waits for requests.
    for (QCheckBox* box : {m_ui->replayAppendix, m_ui->hardwareAppendix})
        box->setVisible(scenario.goal.kind != GoalKind::Deadline);
    connect(m_ui->notes, &QPlainTextEdit::textChanged, this, &ReportDialog::checkNotes);
    connect(m_ui->buttons, &QDialogButtonBox::accepted, this, &ReportDialog::accept);
    connect(m_ui->buttons, &QDialogButtonBox::rejected, this, &ReportDialog::reject);
    checkNotes();
}

ReportDialog::~ReportDialog() = default;

void ReportDialog::applyTo(Scenario& scenario) const {
    scenario.name = m_ui->title->text().simplified().toStdString();
    scenario.report.author = m_ui->author->text().simplified().toStdString();
    scenario.report.notes = typedNotes();
    for (const std::string_view name : appendixNames())
        appendixField(name).edit(scenario, boxOf(name).isChecked());
}

QCheckBox& ReportDialog::boxOf(std::string_view appendix) const {
    return *findChild<QCheckBox*>(toQt(appendix) + "Appendix");
}

std::string ReportDialog::typedNotes() const {
    return m_ui->notes->toPlainText().trimmed().toStdString();
}

void ReportDialog::checkNotes() {
    const bool fits = typedNotes().size() <= limits::maxNotesBytes;
    m_ui->problem->setVisible(!fits);
    m_ui->buttons->button(QDialogButtonBox::Ok)->setEnabled(fits);
}

} // namespace inferplan

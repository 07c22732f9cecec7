#include "app/summary/summaryview.h"

#include "app/document/document.h"
#include "app/inputs/sharededits.h"
#include "app/planning/planservice.h"
#include "app/widgets/qttext.h"
#include "present/plan/cards.h"
#include "present/plan/verdict.h"
#include "ui_summaryview.h"

#include <QClipboard>

namespace inferplan {

SummaryView::SummaryView(PlanService& plans, QAction* pinAction, QWidget* parent)
    : QWidget(parent), m_ui(std::make_unique<Ui::SummaryView>()), m_plans(plans) {
    m_ui->setupUi(this);
    m_ui->pin->setDefaultAction(pinAction);
    m_ui->copyCommand->hide();
    m_ui->headline->setText(tr("Planning…"));
    connect(m_ui->copyCommand, &QToolButton::clicked, this, [this] {
        QApplication::clipboard()->setText(m_command);
        m_ui->copyCommand->setText(tr("Copied"));
    });
    connect(m_ui->warnings, &WarningList::adoptRequested, this, [this](std::size_t option) {
        if (const auto alternatives = m_plans.alternatives())
            adopt(m_plans.document(), alternatives->options.at(option), m_plans.catalog());
    });
    connect(&plans, &PlanService::overviewChanged, this, &SummaryView::showAnswer);
    connect(&plans, &PlanService::baselineChanged, this, &SummaryView::showAnswer);
    connect(&plans, &PlanService::alternativesChanged, this, &SummaryView::showWarnings);
    connect(&plans, &PlanService::failed, this, &SummaryView::showFailure);

    connect(&plans, &PlanService::waitChanged, this, &SummaryView::showWait);
    connect(&plans, &PlanService::searchProgressed, this, [this](double share) {
        m_ui->progress->setMaximum(100);
        m_ui->progress->setValue(qRound(100 * share));
    });
    connect(m_ui->stop, &QToolButton::clicked, this,
            [this] { m_plans.isStopped() ? m_plans.resume() : m_plans.stop(); });
    showWait();

    m_settle.setSingleShot(true);
    m_settle.setInterval(700);
    connect(&m_settle, &QTimer::timeout, this, [this] {
        if (QApplication::mouseButtons() == Qt::NoButton)
            setMinimumHeight(0);
        else
            m_settle.start();
    });
}

SummaryView::~SummaryView() = default;

void SummaryView::setWarningRows(int rows) {
    m_ui->warnings->setFoldedRows(rows);
}

void SummaryView::showAnswer() {
    const std::shared_ptr<const Overview>& overview = m_plans.overview();
    if (!overview)
        return;
    const VerdictText verdict = verdictText(overview->scenario, overview->comparison);
    m_ui->headline->setText(toQt(verdict.headline));
    m_ui->headline->setTone(overview->comparison.recommended ? Tone::Plain : Tone::Bad);
    m_ui->detail->setText(toQt(verdict.detail));
    m_ui->detail->setVisible(!verdict.detail.empty());
    m_command = toQt(verdict.command);
    m_ui->copyCommand->setText(tr("Copy command"));
    m_ui->copyCommand->setVisible(!m_command.isEmpty());
    m_ui->copyCommand->setToolTip(plainTooltip(m_command));

    const Comparison* baseline = m_plans.baseline() ? &m_plans.baseline()->comparison : nullptr;
    for (const auto& [side, view] : {std::pair(Side::Cpu, m_ui->cpuCard), std::pair(Side::Gpu, m_ui->gpuCard)}) {
        view->showCard(cardFor(side, overview->scenario, overview->comparison, baseline), baseline != nullptr);
    }
    showWarnings();
    holdHeight();
}

void SummaryView::showWarnings() {
    const std::shared_ptr<const Overview>& overview = m_plans.overview();
    if (!overview)
        return;
    std::span<const Option> options;
    if (m_plans.alternatives())
        options = m_plans.alternatives()->options;
    m_ui->warnings->showWarnings(
        warningsFor(overview->scenario, overview->comparison, options, m_plans.catalog(), currentDate()));
}

/// Figures that lag noticeably behind the inputs are greyed, so that nobody takes them for the answer.
void SummaryView::showWait() {
    const bool isStale = m_plans.wait() == PlanService::Wait::Answer;
    const bool isStopped = m_plans.isStopped();
    m_ui->waitRow->setVisible(m_plans.wait() != PlanService::Wait::Nothing);
    const QString work = isStale ? tr("Planning…") : tr("Searching…");
    m_ui->updating->setText(isStopped ? tr("Stopped") : work);
    m_ui->stop->setText(isStopped ? tr("Resume") : tr("Stop"));
    m_ui->progress->setVisible(!isStopped);
    if (!m_plans.isCurrent())
        m_ui->progress->setMaximum(0); // Only the search of the catalog knows how far it has come.
    for (QWidget* part :
         std::initializer_list<QWidget*>{m_ui->headline, m_ui->detail, m_ui->cpuCard, m_ui->gpuCard, m_ui->warnings})
        part->setEnabled(!isStale);
}

void SummaryView::showFailure(const QString& message) {
    if (m_plans.isCurrent()) {
        m_ui->warnings->showWarnings({{.severity = Severity::Problem, .text = message.toStdString()}});
        return;
    }
    // Figures that answer an earlier scenario must not stay on show.
    m_ui->headline->setText(tr("This scenario cannot be planned."));
    m_ui->headline->setTone(Tone::Bad);
    m_ui->detail->setText(message);
    m_ui->detail->show();
    m_ui->cpuCard->showCard({}, false);
    m_ui->gpuCard->showCard({}, false);
    m_ui->warnings->showWarnings({});
}

/// A verdict that took a line more and less with each step of a drag would shake the charts below it.
void SummaryView::holdHeight() {
    if (QApplication::mouseButtons() == Qt::NoButton)
        return;
    setMinimumHeight(std::max(height(), sizeHint().height()));
    m_settle.start();
}

} // namespace inferplan

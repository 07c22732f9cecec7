#include "app/traffic/traffictab.h"

#include "app/widgets/qttext.h"
#include "app/widgets/wheelguard.h"
#include "core/text/inputerror.h"
#include "present/plan/cards.h"
#include "present/plan/deadlinecharts.h"
#include "present/traffic/replaycharts.h"
#include "present/traffic/replaytext.h"
#include "present/traffic/trafficnames.h"
#include "ui_traffictab.h"

#include <variant>

namespace inferplan {

TrafficTab::TrafficTab(PlanService& plans, QWidget* parent)
    : PlanTab(plans, parent), m_ui(std::make_unique<Ui::TrafficTab>()), m_binder(plans.document()) {
    m_ui->setupUi(this);
    m_ui->scalingPage->viewport()->setAutoFillBackground(false);
    m_ui->scalingForm->setAutoFillBackground(false);
    ignoreWheelUnlessFocused(*this);
    ChartView::linkXAxes({m_ui->trafficChart, m_ui->machinesChart, m_ui->replayBacklogChart, m_ui->replayLatencyChart});
    bindTraffic();
    bindFleet();
    bindScaling();
    bindBuying();
    m_ui->incidents->setDocument(document());
    m_binder.onShow([this](const Scenario& scenario) { m_ui->incidents->showScenario(scenario); });
    connect(&document(), &Document::changed, this, [this] {
        if (!isVisible())
            return;
        m_binder.show();
        arrange();
        startProgressDelay();
    });

    m_progressDelay.setSingleShot(true);
    m_progressDelay.setInterval(700);
    connect(&m_progressDelay, &QTimer::timeout, this, &TrafficTab::showWaiting);
    connect(&worker(), &PlanWorker::busyChanged, this, [this](bool busy) {
        if (!busy)
            showProgress(false);
    });
    connect(&worker(), &PlanWorker::progressed, this,
            [this](double share) { m_ui->progress->setValue(qRound(share * m_ui->progress->maximum())); });
    connect(m_ui->cancel, &QPushButton::clicked, this, &TrafficTab::cancelReplay);
    connect(m_ui->rerun, &QPushButton::clicked, this, &TrafficTab::refresh);
    connect(m_ui->otherCharts, &QToolButton::toggled, this, &TrafficTab::arrange);
    connect(m_ui->load, &QPushButton::clicked, this, &TrafficTab::loadRequested);
    showProgress(false);
}

TrafficTab::~TrafficTab() = default;

void TrafficTab::showEvent(QShowEvent* event) {
    m_binder.show();
    arrange();
    if (m_ui->outcome->text().isEmpty() || !plans().isCurrent())
        showWaiting();
    PlanTab::showEvent(event);
}

void TrafficTab::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void TrafficTab::arrange() {
    constexpr QSize roomy(820, 370);
    const bool isJob = document().scenario().goal.kind == GoalKind::Deadline;
    const bool isLow = height() < roomy.height();
    const bool showsOthers = m_ui->otherCharts->isChecked();
    const bool firstRow = isJob || !isLow || !showsOthers;
    const bool secondRow = !isJob && (!isLow || showsOthers);
    setHintApplies(!isJob);
    m_ui->controls->setVisible(!isJob);
    m_ui->pages->setVisible(!isJob);
    m_ui->otherCharts->setVisible(isLow && !isJob);
    m_ui->otherCharts->setText(showsOthers ? tr("Show traffic") : tr("Show latency"));
    m_ui->trafficChart->setVisible(firstRow);
    m_ui->machinesChart->setVisible(firstRow && !isJob);
    m_ui->replayBacklogChart->setVisible(secondRow);
    m_ui->replayLatencyChart->setVisible(secondRow);
    m_ui->chartLayout->setRowStretch(0, firstRow ? 1 : 0);
    m_ui->chartLayout->setRowStretch(1, secondRow ? 1 : 0);
    m_ui->chartLayout->setColumnStretch(1, isJob ? 0 : 1);
    // What these boxes hold says what they are.
    for (QLabel* label : {m_ui->sourceLabel, m_ui->lengthLabel, m_ui->replayedSideLabel})
        label->setVisible(width() >= roomy.width());
    m_ui->outcome->setMaxLines(width() >= roomy.width() ? 2 : 3);
}

void TrafficTab::showOverview(const std::shared_ptr<const Overview>& overview) {
    using Outcome = std::variant<std::shared_ptr<const Replay>, QString>;
    if (overview->scenario.goal.kind == GoalKind::Deadline) {
        showRun(*overview);
        return;
    }
    m_ui->rerun->hide();
    m_ui->progress->setValue(0);
    worker().run(
        [overview, &runner = worker(), &replays = plans().replays()](Planner& /*planner*/,
                                                                     const std::stop_token& stop) -> Outcome {
            const Scenario& scenario = overview->scenario;
            try {
                return replays.play(scenario, replayableOption(scenario, overview->comparison),
                                    {stop, [&runner](double share) { runner.reportProgress(share); }});
            } catch (const InputError& error) {
                return toQt(error.what());
            }
        },
        [this, overview](const Outcome& outcome) {
            if (const auto* played = std::get_if<std::shared_ptr<const Replay>>(&outcome))
                showReplay(*overview, **played);
            else
                showNoReplay(std::get<QString>(outcome), tr("Not replayed"));
        });
    startProgressDelay();
}

void TrafficTab::showRun(const Overview& overview) {
    worker().cancel();
    showProgress(false);
    m_ui->outcome->setTone(Tone::Plain);
    m_ui->outcome->setText(
        tr("A job with a deadline has no traffic to replay. Its machines start, work at full speed and stop."));
    m_ui->trafficChart->setChart(runProgressChart(overview));
}

void TrafficTab::startProgressDelay() {
    if (!m_progressDelay.isActive())
        m_progressDelay.start();
}

void TrafficTab::showWaiting() {
    if (plans().isCurrent())
        showNoReplay(tr("Replaying every request…"), tr("Replaying…"));
    else
        showNoReplay(tr("Sizing the fleet to replay…"), tr("Planning…"));
    showProgress(worker().isBusy());
}

void TrafficTab::showReplay(const Overview& overview, const Replay& played) {
    const Scenario& scenario = overview.scenario;
    const Option& option = *optionToReplay(scenario, overview.comparison);
    m_ui->outcome->setTone(played.meetsTarget ? Tone::Plain : Tone::Bad);
    m_ui->outcome->setText(toQt(replayHeadline(scenario, played)));
    showCharts(replayCharts(scenario, option, played));
    m_ui->totals->showBlocks(replayOutcome(scenario, option, played).blocks);
    m_ui->buying->showBlocks(replayPurchase(scenario, option, played).blocks);
}

void TrafficTab::showNoReplay(const QString& why, const QString& briefly) {
    m_ui->outcome->setTone(Tone::Plain);
    m_ui->outcome->setText(why);
    showCharts(pendingReplayCharts(document().scenario(), briefly.toStdString()));
    const Paragraph note{briefly.toStdString(), Paragraph::Style::Note};
    m_ui->totals->showBlocks({note, Paragraph{replayedTrafficText(document().scenario()), Paragraph::Style::Note}});
    m_ui->buying->showBlocks({note});
}

void TrafficTab::showCharts(ReplayCharts charts) {
    m_ui->trafficChart->setChart(std::move(charts.traffic));
    m_ui->machinesChart->setChart(std::move(charts.machines));
    m_ui->replayBacklogChart->setChart(std::move(charts.backlog));
    m_ui->replayLatencyChart->setChart(std::move(charts.latency));
}

void TrafficTab::showProgress(bool running) {
    m_progressDelay.stop();
    m_ui->progress->setVisible(running);
    m_ui->cancel->setVisible(running);
    m_ui->rerun->hide();
}

void TrafficTab::cancelReplay() {
    worker().cancel();
    showNoReplay(tr("The replay was cancelled."), tr("Cancelled"));
    m_ui->rerun->show();
    m_ui->rerun->setFocus();
}

} // namespace inferplan

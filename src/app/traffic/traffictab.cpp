#include "app/traffic/traffictab.h"

#include "app/widgets/qttext.h"
#include "app/widgets/wheelguard.h"
#include "core/text/inputerror.h"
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
    connect(m_ui->load, &QPushButton::clicked, this, &TrafficTab::loadRequested);
    showProgress(false);
}

TrafficTab::~TrafficTab() = default;

void TrafficTab::showEvent(QShowEvent* event) {
    m_binder.show();
    if (m_ui->outcome->text().isEmpty() || !plans().isCurrent())
        showWaiting();
    PlanTab::showEvent(event);
}

void TrafficTab::showOverview(const std::shared_ptr<const Overview>& overview) {
    using Outcome = std::variant<Replay, QString>;
    m_ui->rerun->hide();
    m_ui->progress->setValue(0);
    worker().run(
        [overview, &runner = worker()](Planner& /*planner*/, const std::stop_token& stop) -> Outcome {
            const Scenario& scenario = overview->scenario;
            try {
                const Option& option = replayableOption(scenario, overview->comparison);
                return replay(scenario, replayFleetOf(scenario, option),
                              {stop, [&runner](double share) { runner.reportProgress(share); }});
            } catch (const InputError& error) {
                return toQt(error.what());
            }
        },
        [this, overview](const Outcome& outcome) {
            if (const auto* played = std::get_if<Replay>(&outcome))
                showReplay(*overview, *played);
            else
                showNoReplay(std::get<QString>(outcome), tr("Not replayed"));
        });
    startProgressDelay();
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
    m_ui->outcome->setText(toQt(replayHeadline(scenario, played)));
    showCharts(replayCharts(scenario, option, played));
    m_ui->totals->showBlocks(replayOutcome(scenario, option, played).blocks);
    m_ui->buying->showBlocks(replayPurchase(scenario, option, played).blocks);
}

void TrafficTab::showNoReplay(const QString& why, const QString& briefly) {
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

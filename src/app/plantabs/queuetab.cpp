#include "app/plantabs/queuetab.h"

#include "app/inputs/choices.h"
#include "app/inputs/sharededits.h"
#include "app/widgets/fade.h"
#include "present/plan/cards.h"
#include "present/plan/queuecharts.h"
#include "ui_queuetab.h"

namespace inferplan {
namespace {

Choices fleetChoices(const Comparison& comparison) {
    Choices choices;
    for (const Side side : {Side::Cpu, Side::Gpu}) {
        const std::optional<SidePlan>& plan = comparison.side(side);
        choices.push_back({choiceId(side), toQt(displayName(side) + (plan ? ": " + fleetName(plan->option) : ""))});
    }
    return choices;
}

} // namespace

QueueTab::QueueTab(PlanService& plans, QWidget* parent)
    : PlanTab(plans, parent),
      m_ui(std::make_unique<Ui::QueueTab>()),
      m_backlogWorker(plans.document(), PlanWorker::OnNewTask::Finish) {
    m_ui->setupUi(this);
    connect(&m_backlogWorker, &PlanWorker::failed, &plans, &PlanService::failed);
    m_ui->noQueue->hide();
    connect(m_ui->mapChart, &ChartView::clicked, this,
            [this](double rate, double batch) { pickOperatingPoint(document(), rate, batch); });
    dragWithMarkers(*m_ui->busyChart, document(), dragPeak);
    connect(m_ui->side, &ChoiceBox::chosen, this, [this](const std::string& id) {
        m_chosenSide = enumNamed<Side>(id);
        refresh();
    });
}

QueueTab::~QueueTab() = default;

void QueueTab::showOverview(const std::shared_ptr<const Overview>& overview) {
    const Side side = m_chosenSide.value_or(overview->comparison.gpu ? Side::Gpu : Side::Cpu);
    m_ui->side->showChoices(fleetChoices(overview->comparison), choiceId(side));
    const Scenario& scenario = overview->scenario;
    setHintApplies(scenario.goal.kind == GoalKind::Size);
    const bool hasQueue = scenario.goal.kind != GoalKind::Deadline;
    for (QWidget* part : findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        part->setVisible(hasQueue != (part == m_ui->noQueue));
    if (!hasQueue || !overview->comparison.side(side)) {
        showNoPlan(*overview, side);
        return;
    }
    m_ui->mapChart->setClickable(scenario.goal.kind == GoalKind::Size);
    m_ui->busyChart->setMarkersDraggable(scenario.goal.kind == GoalKind::Size);
    const Option& option = overview->comparison.side(side)->option;
    m_ui->distributionChart->setChart(latencyDistributionChart(scenario, option));
    m_ui->batchChart->setChart(batchSizeChart(option));
    m_ui->busyChart->setChart(
        busyChart(scenario, option, side == Side::Cpu ? overview->cpuLatency : overview->gpuLatency));
    m_ui->mapChart->setChart(m_mapSide == side ? queueMapChart(scenario, option, m_map)
                                               : Chart{.emptyMessage = tr("Working out the map…").toStdString()});
    setFaded(*m_ui->mapChart, m_mapSide == side);
    computeMap(overview, side);
    m_backlogWorker.run(
        [overview, side](Planner& /*planner*/, const std::stop_token& /*stop*/) {
            const Option& fleet = overview->comparison.side(side)->option;
            return backlogChart(overview->scenario, fleet, backlogOverTime(overview->scenario, fleet));
        },
        [this](Chart chart) { m_ui->backlogChart->setChart(std::move(chart)); });
}

void QueueTab::showNoPlan(const Overview& overview, Side side) {
    worker().cancel();
    m_backlogWorker.cancel();
    m_mapSide.reset();
    setFaded(*m_ui->mapChart, false);
    for (ChartView* view : findChildren<ChartView*>())
        view->setChart({});
    m_ui->mapChart->setChart({.emptyMessage = cardFor(side, overview.scenario, overview.comparison).emptyMessage});
}

void QueueTab::computeMap(const std::shared_ptr<const Overview>& overview, Side side) {
    worker().run(
        [overview, side](Planner& planner, const std::stop_token& /*stop*/) {
            return queueMap(planner, overview->scenario, overview->comparison.side(side)->option);
        },
        [this, overview, side](QueueMap map) {
            m_map = std::move(map);
            m_mapSide = side;
            setFaded(*m_ui->mapChart, false);
            m_ui->mapChart->setChart(queueMapChart(overview->scenario, overview->comparison.side(side)->option, m_map));
        });
}

} // namespace inferplan

#include "app/plantabs/overviewtab.h"

#include "app/inputs/sharededits.h"
#include "app/widgets/fade.h"
#include "charts/captions.h"
#include "present/plan/deadlinecharts.h"
#include "present/plan/overviewcharts.h"
#include "ui_overviewtab.h"

namespace inferplan {

OverviewTab::OverviewTab(PlanService& plans, QWidget* parent)
    : PlanTab(plans, parent), m_ui(std::make_unique<Ui::OverviewTab>()) {
    m_ui->setupUi(this);
    dragWithMarkers(*m_ui->throughputChart, document(), dragBatchLimit);
    dragWithMarkers(*m_ui->latencyChart, document(), dragPeak);
    dragWithMarkers(*m_ui->costChart, document(), dragPeak);
}

OverviewTab::~OverviewTab() = default;

void OverviewTab::showOverview(const std::shared_ptr<const Overview>& overview) {
    m_ui->throughputChart->setChart(throughputChart(*overview));
    m_ui->stageChart->setChart(stageChart(*overview));
    // Under a budget or a deadline the peak is part of the answer, so there is no slider for these markers to move.
    const GoalKind question = overview->scenario.goal.kind;
    for (ChartView* view : {m_ui->latencyChart, m_ui->costChart})
        view->setMarkersDraggable(question == GoalKind::Size);
    if (question == GoalKind::Deadline) {
        m_ui->latencyChart->setChart(finishTimeChart(*overview));
        m_ui->costChart->setChart(runCostChart(*overview));
        setFaded(*m_ui->costChart, false);
        return;
    }
    m_ui->latencyChart->setChart(latencyChart(*overview));
    if (overview->hasBreakEven)
        m_ui->costChart->setChart(costChart(*overview));
    else if (hasNothingToDraw(m_ui->costChart->chart()))
        m_ui->costChart->setChart({.emptyMessage = tr("Working out the costs…").toStdString()});
    setFaded(*m_ui->costChart, !overview->hasBreakEven);
}

} // namespace inferplan

#include "app/inputs/choices.h"
#include "app/traffic/traffictab.h"
#include "app/widgets/dialogs.h"
#include "io/traffic/growth.h"
#include "present/traffic/trafficnames.h"
#include "ui_traffictab.h"

namespace inferplan {
namespace {

std::string lengthId(std::optional<Seconds> length) {
    return length ? QString::number(length->value, 'g', 17).toStdString() : "";
}

Choices lengthChoices(const Scenario& scenario) {
    const bool recorded = replayedRecording(scenario) != nullptr;
    Choices choices = {{"", recorded ? TrafficTab::tr("As recorded") : TrafficTab::tr("A day")},
                       {lengthId(hours(24 * 7)), TrafficTab::tr("A week")}};
    if (recorded)
        choices.insert(choices.begin() + 1, {lengthId(hours(24)), TrafficTab::tr("A day")});
    const auto& length = scenario.replay.duration;
    if (std::ranges::count(choices, lengthId(length), &Choice::id) == 0)
        choices.push_back({lengthId(length), toQt(formatTime(*length))});
    return choices;
}

Choices sourceChoices(const Scenario& scenario) {
    Choices choices = {choiceOf(ReplayTraffic::Daily), choiceOf(ReplayTraffic::Constant)};
    if (const auto& recording = scenario.replay.recording.data)
        choices.push_back({choiceId(ReplayTraffic::Recorded), toQt(recording->name)});
    return choices;
}

Choices replaySideChoices(const Scenario& /*scenario*/) {
    return {{"", TrafficTab::tr("Recommended")}, choiceOf(Side::Cpu), choiceOf(Side::Gpu)};
}

Choices commitmentChoices(const Scenario& /*scenario*/) {
    return {{choiceId(Pricing::OneYear), TrafficTab::tr("1 year")},
            {choiceId(Pricing::ThreeYears), TrafficTab::tr("3 years")}};
}

using PoolBound = std::optional<int> AutoscalerSettings::*;

/// Each bound pushes the other along, so that the minimum never passes the maximum.
void bindPoolBounds(Binder& binder, const std::string& pool, NumberBox* minBox, PoolBound min, NumberBox* maxBox,
                    PoolBound max) {
    const auto pushing = [min, max](PoolBound edited, PoolBound other) {
        return [=](Scenario& s) {
            if (AutoscalerSettings& scaling = s.replay.autoscaler; scaling.*max && scaling.*min > scaling.*max)
                scaling.*other = scaling.*edited;
        };
    };
    binder.field(minBox, "replay.autoscaler.min_" + pool, pushing(min, max));
    binder.field(maxBox, "replay.autoscaler.max_" + pool, pushing(max, min));
}

} // namespace

void TrafficTab::bindTraffic() {
    m_binder.field(m_ui->source, "replay.traffic", sourceChoices);
    m_binder.choice(
        m_ui->length, tr("Change replay length"), lengthChoices,
        [](const Scenario& s) { return lengthId(s.replay.duration); },
        [](Scenario& s, const std::string& id) {
            s.replay.duration = id.empty() ? std::nullopt : std::optional(Seconds{toQt(id).toDouble()});
        });
    m_ui->growth->setBounds({limits::minGrowth, limits::maxGrowth});
    connect(m_ui->growth, &NumberBox::edited, this, [this](std::optional<double> growth) {
        const QString action = tr("Change growth");
        attempt(this, action, [&] { document().edit(action, [&](Scenario& s) { setGrowth(s, growth.value()); }); });
        m_binder.show();
    });
    m_binder.onShow([this](const Scenario& s) {
        const bool recorded = replayedRecording(s) != nullptr;
        m_ui->growthLabel->setVisible(recorded);
        m_ui->growth->setVisible(recorded);
        m_ui->growth->showValue(growthOf(s));
        m_ui->source->setToolTip(plainTooltip(toQt(replayedTrafficText(s))));
    });
}

void TrafficTab::bindFleet() {
    m_binder.field(m_ui->replayedSide, "replay.side", replaySideChoices);
    m_binder.field(m_ui->autoscale, "replay.autoscaler.enabled");
    m_binder.field(m_ui->startUp, "replay.start_up_s");
    bindPoolBounds(m_binder, "machines", m_ui->minMachines, &AutoscalerSettings::minMachines, m_ui->maxMachines,
                   &AutoscalerSettings::maxMachines);
    bindPoolBounds(m_binder, "gateways", m_ui->minGateways, &AutoscalerSettings::minGateways, m_ui->maxGateways,
                   &AutoscalerSettings::maxGateways);
}

void TrafficTab::bindScaling() {
    m_binder.field(m_ui->metric, "replay.autoscaler.metric", allChoices<ScalingMetric>);
    m_binder.field(m_ui->targetLoad, "replay.autoscaler.target_load");
    m_binder.field(m_ui->targetQueueTime, "replay.autoscaler.target_queue_ms");
    m_binder.field(m_ui->scaleDown, "replay.autoscaler.scale_down_window_s");
    m_binder.field(m_ui->metricWindow, "replay.autoscaler.metric_window_s");
    m_binder.onShow([this](const Scenario& s) {
        const AutoscalerSettings& scaling = s.replay.autoscaler;
        m_ui->scalingLayout->setRowVisible(m_ui->targetLoad, scaling.metric == ScalingMetric::Load);
        m_ui->scalingLayout->setRowVisible(m_ui->targetQueueTime, scaling.metric == ScalingMetric::QueueTime);
        for (QWidget* control : m_ui->scalingForm->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
            control->setEnabled(scaling.enabled || control == m_ui->startUp || control == m_ui->startUpLabel);
    });
}

void TrafficTab::bindBuying() {
    m_binder.number(
        m_ui->spotShare, tr("Change spot share"), Binder::boundsOf("replay.spot_share"),
        [](const Scenario& s) { return spotShareOf(s) * 100; },
        [](Scenario& s, double percent) { s.replay.spotShare = percent / 100; });
    m_binder.choice(
        m_ui->commitment, tr("Change commitment"), commitmentChoices,
        [](const Scenario& s) { return choiceId(commitmentOf(s)); },
        [](Scenario& s, const std::string& id) { s.replay.commitmentYears = id == nameOf(Pricing::OneYear) ? 1 : 3; });
    // The scenario's own pricing settles one or the other.
    m_binder.onShow([this](const Scenario& s) {
        const Pricing pricing = s.market.pricing;
        m_ui->spotShare->setEnabled(pricing != Pricing::Spot);
        m_ui->commitment->setEnabled(pricing == Pricing::OnDemand || pricing == Pricing::Spot);
    });
}

} // namespace inferplan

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
void bindPoolBounds(Binder& binder, NumberBox* minBox, PoolBound min, NumberBox* maxBox, PoolBound max) {
    const auto bind = [&](NumberBox* box, const QString& action, PoolBound edited, PoolBound other) {
        binder.count(
            box, action, limits::maxReplayMachines, [edited](const Scenario& s) { return s.replay.autoscaler.*edited; },
            [=](Scenario& s, std::optional<int> count) {
                AutoscalerSettings& scaling = s.replay.autoscaler;
                scaling.*edited = count;
                if (scaling.*max && scaling.*min > scaling.*max)
                    scaling.*other = count;
            });
    };
    bind(minBox, TrafficTab::tr("Change fewest servers"), min, max);
    bind(maxBox, TrafficTab::tr("Change most servers"), max, min);
}

} // namespace

void TrafficTab::bindTraffic() {
    m_binder.choice(
        m_ui->source, tr("Change replayed traffic"), sourceChoices,
        [](const Scenario& s) { return choiceId(s.replay.traffic); },
        [](Scenario& s, const std::string& id) { s.replay.traffic = enumNamed<ReplayTraffic>(id).value(); });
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
    m_binder.choice(
        m_ui->replayedSide, tr("Change replayed fleet"), replaySideChoices,
        [](const Scenario& s) { return s.replay.side ? choiceId(*s.replay.side) : ""; },
        [](Scenario& s, const std::string& id) { s.replay.side = enumNamed<Side>(id); });
    m_binder.check(
        m_ui->autoscale, tr("Change autoscaling"), [](const Scenario& s) { return s.replay.autoscaler.enabled; },
        [](Scenario& s, bool enabled) { s.replay.autoscaler.enabled = enabled; });
    m_binder.number(
        m_ui->startUp, tr("Change start-up delay"), {0, limits::maxStartUp.value},
        [](const Scenario& s) { return s.replay.startUp.value; },
        [](Scenario& s, double seconds) { s.replay.startUp = {seconds}; });
    bindPoolBounds(m_binder, m_ui->minMachines, &AutoscalerSettings::minMachines, m_ui->maxMachines,
                   &AutoscalerSettings::maxMachines);
    bindPoolBounds(m_binder, m_ui->minGateways, &AutoscalerSettings::minGateways, m_ui->maxGateways,
                   &AutoscalerSettings::maxGateways);
}

void TrafficTab::bindScaling() {
    m_binder.choice(
        m_ui->metric, tr("Change scaling metric"), allChoices<ScalingMetric>,
        [](const Scenario& s) { return choiceId(s.replay.autoscaler.metric); },
        [](Scenario& s, const std::string& id) { s.replay.autoscaler.metric = enumNamed<ScalingMetric>(id).value(); });
    m_binder.number(
        m_ui->targetLoad, tr("Change target load"), {limits::minTargetLoad * 100, 100},
        [](const Scenario& s) { return s.replay.autoscaler.targetLoad * 100; },
        [](Scenario& s, double percent) { s.replay.autoscaler.targetLoad = percent / 100; });
    m_binder.number(
        m_ui->scaleDown, tr("Change scale-down window"), {0, limits::maxScaleDownWindow.value},
        [](const Scenario& s) { return s.replay.autoscaler.scaleDownWindow.value; },
        [](Scenario& s, double seconds) { s.replay.autoscaler.scaleDownWindow = {seconds}; });
    m_binder.number(
        m_ui->metricWindow, tr("Change metric window"), {limits::minMetricWindow.value, limits::maxMetricWindow.value},
        [](const Scenario& s) { return s.replay.autoscaler.metricWindow.value; },
        [](Scenario& s, double seconds) { s.replay.autoscaler.metricWindow = {seconds}; });
    m_ui->targetQueueTime->setBounds({inMilliseconds(limits::minTime), inMilliseconds(limits::maxTime)});
    connect(m_ui->targetQueueTime, &NumberBox::edited, this, [this](std::optional<double> ms) {
        document().edit(tr("Change target queue time"), [ms](Scenario& s) {
            s.replay.autoscaler.targetQueueTime = ms ? std::optional(milliseconds(*ms)) : std::nullopt;
        });
    });
    m_binder.onShow([this](const Scenario& s) {
        const AutoscalerSettings& scaling = s.replay.autoscaler;
        const auto& time = scaling.targetQueueTime;
        m_ui->targetQueueTime->showValue(time ? std::optional(inMilliseconds(*time)) : std::nullopt);
        m_ui->scalingLayout->setRowVisible(m_ui->targetLoad, scaling.metric == ScalingMetric::Load);
        m_ui->scalingLayout->setRowVisible(m_ui->targetQueueTime, scaling.metric == ScalingMetric::QueueTime);
        for (QWidget* control : m_ui->scalingPage->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
            control->setEnabled(scaling.enabled || control == m_ui->startUp || control == m_ui->startUpLabel);
    });
}

void TrafficTab::bindBuying() {
    m_binder.number(
        m_ui->spotShare, tr("Change spot share"), {0, 100}, [](const Scenario& s) { return spotShareOf(s) * 100; },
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

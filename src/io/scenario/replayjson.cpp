#include "io/scenario/replayjson.h"

#include "core/replay/limits.h"
#include "core/text/text.h"
#include "core/traffic/recording.h"

#include <algorithm>

namespace inferplan {
namespace {

// Far beyond any real recording, and near enough that no arithmetic on one overflows.
constexpr double leastRecorded = 1e-18;
constexpr double mostRecorded = 1e18;

constexpr std::string_view commitmentNames[] = {"1y", "3y"};

/// Replays are long, so their times are in seconds where the rest of the file has milliseconds.
template <class Time>
void readSeconds(JsonValue object, std::string_view key, Time& time, Seconds least, Seconds most) {
    if (const auto field = object.find(key))
        time = Seconds{field->number(least.value, most.value)};
}

template <class Count>
void readMachineCount(JsonValue object, std::string_view key, Count& count) {
    if (const auto field = object.find(key))
        count = field->integer(1, limits::maxReplayMachines);
}

RecordedGaps readLoggedGaps(JsonValue log, const Traffic& traffic) {
    RecordedGaps gaps = traffic.pattern.gaps;
    if (log.find("gaps_s") || !gaps.seconds) {
        std::vector<float> seconds;
        std::ranges::transform(log.at("gaps_s").items(), std::back_inserter(seconds),
                               [](JsonValue gap) { return static_cast<float>(gap.number(0, mostRecorded)); });
        gaps.seconds = std::make_shared<const std::vector<float>>(std::move(seconds));
    }
    if (std::ranges::none_of(*gaps.seconds, [](float gap) { return gap > 0; }))
        log.fail(phrase("The gaps between its requests span no time. Load the log again."));
    return gaps;
}

RequestLog readRequestLog(JsonValue object, const Traffic& traffic) {
    object.allowFields({"requests", "span_s", "busiest_minute_per_s", "burstiness", "whole_seconds", "gaps_s"});
    RequestLog log{static_cast<std::uint64_t>(object.at("requests").number(2, mostRecorded)),
                   {object.at("span_s").number(leastRecorded, mostRecorded)},
                   {object.at("busiest_minute_per_s").number(0, mostRecorded)},
                   object.at("burstiness").number(0, mostRecorded),
                   readLoggedGaps(object, traffic)};
    object.read("whole_seconds", log.wholeSeconds);
    return log;
}

Recording readRecording(JsonValue object, const Traffic& traffic) {
    object.allowFields({"name", "step_s", "mean_per_s", "peak_per_s", "log", "rates_per_s"});
    Recording recording{object.at("name").text(), {object.at("step_s").number(leastRecorded, mostRecorded)}};
    const JsonValue list = object.at("rates_per_s");
    std::ranges::transform(list.items(), std::back_inserter(recording.rates), [](JsonValue rate) {
        return rate.type() == JsonType::Null ? std::nullopt : std::optional(PerSecond{rate.number(0, mostRecorded)});
    });
    if (recording.rates.size() > limits::maxRecordedSteps)
        list.fail(phrase("A recording holds up to {} steps. Make the steps longer.", limits::maxRecordedSteps));
    if (std::ranges::none_of(recording.rates, [](const auto& rate) { return rate >= PerSecond{leastRecorded}; }))
        list.fail(phrase("At least one rate must be above zero."));

    const auto known = std::ranges::count_if(recording.rates, [](const auto& rate) { return rate.has_value(); });
    recording.mean = requestsIn(recording) / (recording.step * static_cast<double>(known));
    recording.peak = *std::ranges::max(recording.rates);
    if (const auto mean = object.find("mean_per_s"))
        recording.mean = {mean->number(leastRecorded, mostRecorded)};
    if (const auto peak = object.find("peak_per_s"))
        recording.peak = {peak->number(leastRecorded, mostRecorded)};
    if (const auto log = object.find("log"))
        recording.log = readRequestLog(*log, traffic);
    return recording;
}

JsonBuilder recordingObject(const Recording& recording, const Traffic& traffic) {
    auto object = JsonBuilder::object();
    object.set("name", recording.name)
        .set("step_s", recording.step.value)
        .set("mean_per_s", recording.mean)
        .set("peak_per_s", recording.peak);
    if (const auto& log = recording.log) {
        auto logObject = JsonBuilder::object();
        logObject.set("requests", static_cast<double>(log->requests))
            .set("span_s", log->span.value)
            .set("busiest_minute_per_s", log->busiestMinute)
            .set("burstiness", log->burstiness)
            .setUnless("whole_seconds", log->wholeSeconds);
        if (log->gaps != traffic.pattern.gaps)
            logObject.set("gaps_s", *log->gaps.seconds);
        object.set("log", std::move(logObject));
    }
    return object.set("rates_per_s", recording.rates);
}

AutoscalerSettings readAutoscaler(JsonValue object) {
    object.allowFields({"enabled", "min_machines", "max_machines", "metric", "target_load", "target_queue_ms",
                        "scale_down_window_s", "metric_window_s", "min_gateways", "max_gateways"});
    AutoscalerSettings settings{.enabled = true};
    object.read("enabled", settings.enabled);
    readMachineCount(object, "min_machines", settings.minMachines);
    readMachineCount(object, "max_machines", settings.maxMachines);
    if (settings.maxMachines && settings.minMachines > settings.maxMachines)
        object.at("min_machines").fail(phrase("It must not be above max_machines."));
    readMachineCount(object, "min_gateways", settings.minGateways);
    readMachineCount(object, "max_gateways", settings.maxGateways);
    if (settings.maxGateways && settings.minGateways > settings.maxGateways)
        object.at("min_gateways").fail(phrase("It must not be above max_gateways."));
    readSeconds(object, "metric_window_s", settings.metricWindow, limits::minMetricWindow, limits::maxMetricWindow);
    object.read("metric", settings.metric);
    if (const auto load = object.find("target_load"))
        settings.targetLoad = load->number(limits::minTargetLoad, 1);
    if (const auto time = object.find("target_queue_ms")) {
        (void)time->number(inMilliseconds(limits::minTime), inMilliseconds(limits::maxTime));
        settings.targetQueueTime = time->milliseconds();
    }
    readSeconds(object, "scale_down_window_s", settings.scaleDownWindow, {}, limits::maxScaleDownWindow);
    return settings;
}

JsonBuilder autoscalerObject(const AutoscalerSettings& settings) {
    return JsonBuilder::object()
        .set("enabled", settings.enabled)
        .setUnless("min_machines", settings.minMachines)
        .setUnless("max_machines", settings.maxMachines)
        .set("metric", settings.metric)
        .set("target_load", settings.targetLoad)
        .setUnless("target_queue_ms", settings.targetQueueTime)
        .set("scale_down_window_s", settings.scaleDownWindow.value)
        .setUnless("metric_window_s", settings.metricWindow.value, AutoscalerSettings{}.metricWindow.value)
        .setUnless("min_gateways", settings.minGateways)
        .setUnless("max_gateways", settings.maxGateways);
}

Incident readIncident(JsonValue object) {
    object.allowFields({"kind", "at_s", "machines", "factor", "duration_s"});
    Incident incident{object.at("kind").as<IncidentKind>()};
    readSeconds(object, "at_s", incident.at, {}, limits::maxReplayDuration);
    readMachineCount(object, "machines", incident.machines);
    if (const auto factor = object.find("factor"))
        incident.factor = factor->number(0, limits::maxSurgeFactor);
    readSeconds(object, "duration_s", incident.duration, limits::minReplayDuration, limits::maxReplayDuration);
    return incident;
}

JsonBuilder incidentObject(const Incident& incident) {
    const Incident usual;
    auto object = JsonBuilder::object();
    object.set("kind", incident.kind);
    if (incident.at)
        object.set("at_s", incident.at->value);
    object.setUnless("machines", incident.machines, usual.machines);
    if (incident.kind == IncidentKind::Surge || incident.factor != usual.factor || incident.duration != usual.duration)
        object.set("factor", incident.factor).set("duration_s", incident.duration.value);
    return object;
}

} // namespace

ReplaySettings readReplayObject(JsonValue object, const Traffic& traffic) {
    object.allowFields({"traffic", "duration_s", "side", "autoscaler", "start_up_s", "events", "spot_share",
                        "commitment", "recording"});
    ReplaySettings settings;
    if (const auto recording = object.find("recording")) {
        settings.recording = {std::make_shared<const Recording>(readRecording(*recording, traffic))};
        settings.traffic = ReplayTraffic::Recorded;
    }
    object.read("traffic", settings.traffic);
    if (settings.traffic == ReplayTraffic::Recorded && !settings.recording.data)
        object.at("traffic").fail(phrase("There is no recording. Add one, or choose daily or constant."));
    readSeconds(object, "duration_s", settings.duration, limits::minReplayDuration, limits::maxReplayDuration);
    object.read("side", settings.side);
    if (const auto autoscaler = object.find("autoscaler"))
        settings.autoscaler = readAutoscaler(*autoscaler);
    readSeconds(object, "start_up_s", settings.startUp, {}, limits::maxStartUp);
    std::ranges::transform(object.itemsAt("events"), std::back_inserter(settings.incidents), readIncident);
    if (std::ssize(settings.incidents) > limits::maxIncidents)
        object.at("events").fail(phrase("A replay takes up to {} events.", limits::maxIncidents));
    if (const auto share = object.find("spot_share"))
        settings.spotShare = share->number(0, 1);
    if (const auto commitment = object.find("commitment"))
        settings.commitmentYears = commitment->oneOf(commitmentNames) == 0 ? 1 : 3;
    return settings;
}

JsonBuilder replayObject(const ReplaySettings& settings, const Traffic& traffic) {
    auto object = JsonBuilder::object();
    object.set("traffic", settings.traffic);
    if (settings.duration)
        object.set("duration_s", settings.duration->value);
    object.setUnless("side", settings.side);
    if (settings.autoscaler != AutoscalerSettings{})
        object.set("autoscaler", autoscalerObject(settings.autoscaler));
    object.set("start_up_s", settings.startUp.value);
    if (!settings.incidents.empty()) {
        auto events = JsonBuilder::list();
        for (const Incident& incident : settings.incidents)
            events.add(incidentObject(incident));
        object.set("events", std::move(events));
    }
    object.set("spot_share", settings.spotShare)
        .set("commitment", commitmentNames[settings.commitmentYears == 3 ? 1 : 0]);
    if (settings.recording.data)
        object.set("recording", recordingObject(*settings.recording.data, traffic));
    return object;
}

DeploymentSettings readDeploymentObject(JsonValue object) {
    object.allowFields(
        {"model_store", "server_image", "preprocess_image", "prometheus_url", "spot_mix", "model_inputs"});
    DeploymentSettings settings;
    object.read("model_store", settings.modelStore);
    object.read("server_image", settings.serverImage);
    object.read("preprocess_image", settings.preprocessImage);
    object.read("prometheus_url", settings.prometheusUrl);
    object.read("model_inputs", settings.modelInputs);
    object.read("spot_mix", settings.spotMix);
    return settings;
}

JsonBuilder deploymentObject(const DeploymentSettings& settings) {
    return JsonBuilder::object()
        .setUnless("model_store", settings.modelStore)
        .setUnless("server_image", settings.serverImage)
        .setUnless("preprocess_image", settings.preprocessImage)
        .setUnless("prometheus_url", settings.prometheusUrl)
        .setUnless("model_inputs", settings.modelInputs)
        .setUnless("spot_mix", settings.spotMix);
}

} // namespace inferplan

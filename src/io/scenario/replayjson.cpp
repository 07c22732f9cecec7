#include "io/scenario/replayjson.h"

#include "core/scenario/recording.h"
#include "i18n/phrase.h"

#include <algorithm>

namespace inferplan {
namespace {

// Far beyond any real recording, and near enough that no arithmetic on one overflows.
constexpr double minRecorded = 1e-18;
constexpr double maxRecorded = 1e18;

RecordedGaps readLoggedGaps(JsonValue log, const Traffic& traffic) {
    RecordedGaps gaps = traffic.pattern.gaps;
    if (log.find("gaps_s") || !gaps.seconds) {
        std::vector<float> seconds;
        std::ranges::transform(log.at("gaps_s").items(), std::back_inserter(seconds),
                               [](JsonValue gap) { return static_cast<float>(gap.number(0, maxRecorded)); });
        gaps.seconds = std::make_shared<const std::vector<float>>(std::move(seconds));
    }
    if (std::ranges::none_of(*gaps.seconds, [](float gap) { return gap > 0; }))
        log.fail(phrase("The gaps between its requests span no time. Load the log again."));
    return gaps;
}

RequestLog readRequestLog(JsonValue object, const Traffic& traffic) {
    object.allowFields({"requests", "span_s", "busiest_minute_per_s", "burstiness", "whole_seconds", "gaps_s"});
    RequestLog log{static_cast<std::uint64_t>(object.at("requests").number(2, maxRecorded)),
                   {object.at("span_s").number(minRecorded, maxRecorded)},
                   {object.at("busiest_minute_per_s").number(0, maxRecorded)},
                   object.at("burstiness").number(0, maxRecorded),
                   readLoggedGaps(object, traffic)};
    object.read("whole_seconds", log.wholeSeconds);
    return log;
}

Recording readRecording(JsonValue object, const Traffic& traffic) {
    object.allowFields({"name", "step_s", "mean_per_s", "peak_per_s", "start_of_day_s", "log", "rates_per_s"});
    Recording recording{object.at("name").text(), {object.at("step_s").number(minRecorded, maxRecorded)}};
    const JsonValue list = object.at("rates_per_s");
    std::ranges::transform(list.items(), std::back_inserter(recording.rates), [](JsonValue rate) {
        return rate.type() == JsonType::Null ? std::nullopt : std::optional(PerSecond{rate.number(0, maxRecorded)});
    });
    if (recording.rates.size() > limits::maxRecordedSteps)
        list.fail(phrase("A recording holds up to {} steps. Make the steps longer.", limits::maxRecordedSteps));
    if (std::ranges::none_of(recording.rates, [](const auto& rate) { return rate >= PerSecond{minRecorded}; }))
        list.fail(phrase("At least one rate must be above zero."));

    const auto known = std::ranges::count_if(recording.rates, [](const auto& rate) { return rate.has_value(); });
    recording.mean = requestsIn(recording) / (recording.step * static_cast<double>(known));
    recording.peak = *std::ranges::max(recording.rates);
    if (const auto mean = object.find("mean_per_s"))
        recording.mean = {mean->number(minRecorded, maxRecorded)};
    if (const auto peak = object.find("peak_per_s"))
        recording.peak = {peak->number(minRecorded, maxRecorded)};
    if (const auto start = object.find("start_of_day_s"))
        recording.startOfDay = Seconds{start->number(0, hours(24).value)};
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
    if (recording.startOfDay)
        object.set("start_of_day_s", recording.startOfDay->value);
    if (const auto& log = recording.log) {
        auto logObject = JsonBuilder::object();
        logObject.set("requests", static_cast<double>(log->requests))
            .set("span_s", log->span.value)
            .set("busiest_minute_per_s", log->busiestMinute)
            .set("burstiness", log->burstiness)
            .setUnless("whole_seconds", log->wholeSeconds);
        if (log->gaps != traffic.pattern.gaps)
            logObject.set("gaps_s", *log->gaps.seconds);
        object.set("log", logObject);
    }
    return object.set("rates_per_s", recording.rates);
}

Incident readIncident(JsonValue object) {
    object.allowFields({"kind", "at_s", "machines", "factor", "duration_s"});
    Incident incident{object.at("kind").as<IncidentKind>()};
    if (const auto at = object.find("at_s"))
        incident.at = Seconds{at->number()};
    object.read("machines", incident.machines);
    object.read("factor", incident.factor);
    object.read("duration_s", incident.duration.value);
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

void readReplayParts(JsonValue object, Scenario& scenario) {
    ReplaySettings& settings = scenario.replay;
    // A recording, and an autoscaler, that a file describes is used unless the file says otherwise.
    if (const auto recording = object.find("recording")) {
        settings.recording = {std::make_shared<const Recording>(readRecording(*recording, scenario.traffic))};
        if (!object.find("traffic"))
            settings.traffic = ReplayTraffic::Recorded;
    }
    if (const auto autoscaler = object.find("autoscaler"); autoscaler && !autoscaler->find("enabled"))
        settings.autoscaler.enabled = true;
    std::ranges::transform(object.itemsAt("events"), std::back_inserter(settings.incidents), readIncident);
}

StructuredParts replayParts(const Scenario& scenario) {
    StructuredParts parts;
    for (const Incident& incident : scenario.replay.incidents)
        parts.try_emplace("replay.events", JsonBuilder::list()).first->second.add(incidentObject(incident));
    if (const auto& recording = scenario.replay.recording.data)
        parts["replay.recording"] = recordingObject(*recording, scenario.traffic);
    return parts;
}

} // namespace inferplan

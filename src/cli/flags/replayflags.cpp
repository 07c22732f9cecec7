#include "cli/flags/replayflags.h"

#include "cli/flags/answerflags.h"
#include "core/replay/limits.h"
#include "core/text/inputerror.h"
#include "core/text/text.h"
#include "io/import/importfile.h"
#include "io/traffic/growth.h"
#include "present/traffic/trafficnames.h"

#include <algorithm>

namespace inferplan {
namespace {

/// Lets a part of a flag's value be read as a flag of its own would be.
Arguments givenAs(const std::string& flag, const std::string& value) {
    Arguments::Values values;
    values[flag].push_back(value);
    return Arguments(std::move(values));
}

/// "90s", "30min", "14h", "2d", or a time of day such as "14:30".
Seconds replayTimeIn(const std::string& flag, std::string_view value, Seconds least) {
    if (const std::size_t colon = value.find(':'); colon != std::string_view::npos) {
        const double hour = numberIn(flag, value.substr(0, colon), 0, inHours(limits::maxReplayDuration) - 1);
        return std::max(least, hours(hour) + Seconds{60} * numberIn(flag, value.substr(colon + 1), 0, 59));
    }
    constexpr std::string_view names[] = {"s", "min", "h", "d"};
    constexpr Seconds units[] = {{1}, {60}, hours(1), hours(24)};
    const std::size_t end = value.find_last_of("0123456789") + 1;
    if (end == 0 || end == value.size())
        throw InputError(phrase("{} needs a time with its unit, such as 90s, 30min, 14h, 2d or 14:30.", flag));
    const Seconds unit = units[indexIn(flag, value.substr(end), names)];
    return unit * numberIn(flag, value.substr(0, end), least / unit, limits::maxReplayDuration / unit);
}

/// "surge,at=14h,factor=3,for=30min".
Incident incidentIn(const std::string& text) {
    const std::vector<std::string> parts = givenAs("--event", text).list("--event");
    Incident incident{choiceIn<IncidentKind>("--event", parts.empty() ? "" : parts.front())};
    std::vector<std::string_view> keys = {"at"};
    if (incident.kind == IncidentKind::MachineLost)
        keys = {"at", "machines"};
    else if (incident.kind == IncidentKind::Surge)
        keys = {"at", "factor", "for"};
    for (const std::string& part : std::span(parts).subspan(1)) {
        const std::size_t equals = part.find('=');
        const std::string_view key = keys[indexIn("--event " + parts.front(), part.substr(0, equals), keys)];
        const std::string value = equals == std::string::npos ? "" : part.substr(equals + 1);
        const std::string flag = "--event " + std::string(key) + "=";
        if (key == "at")
            incident.at = value == "peak" ? std::nullopt : std::optional(replayTimeIn(flag, value, {}));
        else if (key == "machines")
            incident.machines = givenAs(flag, value).whole(flag, 1, limits::maxReplayMachines).value();
        else if (key == "factor")
            incident.factor = numberIn(flag, value, 0, limits::maxSurgeFactor);
        else
            incident.duration = replayTimeIn(flag, value, limits::minReplayDuration);
    }
    return incident;
}

void applyEventFlags(const Arguments& arguments, std::vector<Incident>& incidents) {
    if (arguments.has("--no-events"))
        incidents.clear();
    std::ranges::transform(arguments.texts("--event"), std::back_inserter(incidents), incidentIn);
    if (std::ssize(incidents) > limits::maxIncidents)
        throw InputError(phrase("A replay takes up to {} events.", limits::maxIncidents));
}

void applyBoundFlags(const Arguments& arguments, const std::string& pool, std::optional<int>& min,
                     std::optional<int>& max) {
    if (const auto count = arguments.whole("--min-" + pool, 1, limits::maxReplayMachines))
        min = count;
    if (const auto count = arguments.whole("--max-" + pool, 1, limits::maxReplayMachines))
        max = count;
    if (max && min > max)
        throw InputError(phrase("--min-{0} {1} is above --max-{0} {2}.", pool, *min, *max));
}

void applyAutoscalerFlags(const Arguments& arguments, AutoscalerSettings& settings) {
    for (const char* flag : {"--autoscale", "--min-machines", "--max-machines", "--target-load", "--target-queue-ms",
                             "--scale-on", "--scale-down-s", "--min-gateways", "--max-gateways", "--metric-window-s"}) {
        arguments.refuseBoth(flag, "--fixed");
        settings.enabled = settings.enabled || arguments.has(flag);
    }
    settings.enabled = settings.enabled && !arguments.has("--fixed");
    applyBoundFlags(arguments, "machines", settings.minMachines, settings.maxMachines);
    applyBoundFlags(arguments, "gateways", settings.minGateways, settings.maxGateways);
    if (const auto load = arguments.share("--target-load", limits::minTargetLoad, 1)) {
        settings.targetLoad = *load;
        settings.metric = ScalingMetric::Load;
    }
    if (const auto time = arguments.timeInMs("--target-queue-ms", limits::minTime, limits::maxTime)) {
        settings.targetQueueTime = time;
        settings.metric = ScalingMetric::QueueTime;
    }
    settings.metric = arguments.choice<ScalingMetric>("--scale-on").value_or(settings.metric);
    if (const auto window = arguments.number("--scale-down-s", 0, limits::maxScaleDownWindow.value))
        settings.scaleDownWindow = {*window};
    if (const auto window =
            arguments.number("--metric-window-s", limits::minMetricWindow.value, limits::maxMetricWindow.value))
        settings.metricWindow = {*window};
}

} // namespace

std::vector<Flag> recordingFlags() {
    const std::string group = phrase("Traffic");
    std::vector<Flag> flags = {
        {"--traffic", "FILE", phrase("A request log, a table of rates, or a monitoring export"), group},
        {"--growth", "FACTOR", phrase("Plan for this many times the traffic"), group},
    };
    std::ranges::move(answerFlags(), std::back_inserter(flags));
    return flags;
}

void applyRecordingFlags(const Arguments& arguments, Scenario& scenario, Console& console) {
    arguments.refuseBoth("--growth", "--rate");
    const auto growth = arguments.number("--growth", limits::minGrowth, limits::maxGrowth);
    if (const auto path = arguments.text("--traffic")) {
        TrafficFile traffic = importTraffic(*path, answersFrom(arguments));
        for (const std::string& note : traffic.notes)
            console.tell(note);
        applyRecording(scenario, std::move(traffic.recording), growth.value_or(1));
    } else if (growth) {
        setGrowth(scenario, *growth);
    }
}

std::vector<Flag> withReplayFlags(std::vector<Flag> own) {
    const std::string group = phrase("Replay");
    const std::string scaling = phrase("Autoscaler");
    const std::vector<Flag> flags = {
        {"--pattern", choicesOf<ReplayTraffic>(), phrase("How the rate runs over time"), group},
        {"--duration", "TIME", phrase("Such as 30min, 24h or 7d; otherwise the recording's, or a day"), group},
        {"--side", choicesOf<Side>(), phrase("The fleet to use; otherwise the recommended one"), group},
        {"--start-up-s", "SECONDS", phrase("From asking for a machine to its first answer (300)"), group},
        {"--event", "KIND[,KEY=VALUE]",
         phrase("machine-lost (at, machines), spot-reclaimed (at) or surge (at, factor, for)"), group,
         Flag::Use::Repeated},
        {"--no-events", "", phrase("Leave out the scenario's own events"), group},
        {"--spot-share", "SHARE", phrase("The most of the fleet that may be spot machines (0.5)"), group},
        {"--commitment", "1y|3y", phrase("The commitment to consider"), group},
        {"--autoscale", "", phrase("Scale as Kubernetes does; the flags below imply it"), scaling},
        {"--min-machines", "N", phrase("The fewest servers; otherwise one and the spares"), scaling},
        {"--max-machines", "N", phrase("The most servers; otherwise ten times the plan's"), scaling},
        {"--min-gateways", "N", phrase("The fewest preprocessing servers; otherwise one and the spares"), scaling},
        {"--max-gateways", "N", phrase("The most preprocessing servers; otherwise ten times the plan's"), scaling},
        {"--metric-window-s", "SECONDS", phrase("The time that the metric is averaged over (120)"), scaling},
        {"--scale-on", choicesOf<ScalingMetric>(), phrase("The metric to follow"), scaling},
        {"--target-load", "SHARE", phrase("The load to aim at (0.6)"), scaling},
        {"--target-queue-ms", "MS", phrase("The mean queue time to aim at"), scaling},
        {"--scale-down-s", "SECONDS", phrase("How long surplus machines are kept (300)"), scaling},
        {"--fixed", "", phrase("Run the planned fleet throughout"), group},
    };
    own.insert(own.end(), flags.begin(), flags.end());
    return own;
}

void applyReplayFlags(const Arguments& arguments, ReplaySettings& settings) {
    settings.traffic = arguments.choice<ReplayTraffic>("--pattern").value_or(settings.traffic);
    if (settings.traffic == ReplayTraffic::Recorded && !settings.recording.data)
        throw InputError(phrase("--pattern recorded needs a recording. Give one with --traffic."));
    if (const auto duration = arguments.text("--duration"))
        settings.duration = replayTimeIn("--duration", *duration, limits::minReplayDuration);
    if (const auto side = arguments.choice<Side>("--side"))
        settings.side = side;
    if (const auto startUp = arguments.number("--start-up-s", 0, limits::maxStartUp.value))
        settings.startUp = {*startUp};
    settings.spotShare = arguments.share("--spot-share", 0, 1).value_or(settings.spotShare);
    if (const auto commitment = arguments.text("--commitment")) {
        constexpr std::string_view names[] = {"1y", "3y"};
        settings.commitmentYears = indexIn("--commitment", *commitment, names) == 0 ? 1 : 3;
    }
    applyAutoscalerFlags(arguments, settings.autoscaler);
    applyEventFlags(arguments, settings.incidents);
}

std::vector<Flag> withDeploymentFlags(std::vector<Flag> own) {
    const std::string group = phrase("Cluster");
    const std::vector<Flag> flags = {
        {"--model-store", "URL", phrase("The model repository in s3://, gs:// or as://; otherwise a volume"), group},
        {"--model-inputs", "NAME=TYPE[:SHAPE],...", phrase("The model's inputs, for its warm-up"), group},
        {"--server-image", "IMAGE", phrase("Triton's container image"), group},
        {"--preprocess-image", "IMAGE", phrase("Your preprocessing's container image"), group},
        {"--prometheus-url", "URL", phrase("Where Prometheus answers inside the cluster"), group},
        {"--spot-mix", "", phrase("Let pods run on spot nodes too, as in the replay's cheapest mix"), group},
    };
    own.insert(own.end(), flags.begin(), flags.end());
    return own;
}

void applyDeploymentFlags(const Arguments& arguments, DeploymentSettings& settings) {
    settings.modelStore = arguments.text("--model-store").value_or(settings.modelStore);
    settings.modelInputs = arguments.text("--model-inputs").value_or(settings.modelInputs);
    settings.serverImage = arguments.text("--server-image").value_or(settings.serverImage);
    settings.preprocessImage = arguments.text("--preprocess-image").value_or(settings.preprocessImage);
    settings.prometheusUrl = arguments.text("--prometheus-url").value_or(settings.prometheusUrl);
    settings.spotMix = settings.spotMix || arguments.has("--spot-mix");
}

} // namespace inferplan

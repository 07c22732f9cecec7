#pragma once

#include "core/text/names.h"
#include "core/units/units.h"

#include <memory>
#include <vector>

namespace inferplan {

enum class Side;
struct Recording;

/// Copies share the recording.
struct SharedRecording {
    std::shared_ptr<const Recording> data;

    bool operator==(const SharedRecording& other) const;
};

/// How the rate runs over time: a day that has the scenario's average and peak, the peak throughout, or a recording.
enum class ReplayTraffic { Daily, Constant, Recorded };

template <>
struct EnumNames<ReplayTraffic> {
    static constexpr std::string_view names[] = {"daily", "constant", "recorded"};
};

enum class ScalingMetric { Load, QueueTime };

template <>
struct EnumNames<ScalingMetric> {
    static constexpr std::string_view names[] = {"load", "queue-time"};
};

/// A Kubernetes HorizontalPodAutoscaler with one pod on each machine.
struct AutoscalerSettings {
    bool enabled = false;           ///< Otherwise the planned fleet runs throughout.
    std::optional<int> minMachines; ///< Empty: one and the spares.
    std::optional<int> maxMachines; ///< Empty: ten times the planned fleet.
    ScalingMetric metric = ScalingMetric::Load;
    double targetLoad = 0.6;                ///< The rate over the throughput of full batches.
    std::optional<Seconds> targetQueueTime; ///< Empty: derived from the latency target.
    Seconds scaleDownWindow{300};
    Seconds metricWindow{120};      ///< The metric is a mean over this time. It must span two scrapes.
    std::optional<int> minGateways; ///< Of preprocessing servers. Empty: one and the spares.
    std::optional<int> maxGateways; ///< Empty: ten times the plan's, or more if the servers may grow more.

    bool operator==(const AutoscalerSettings&) const = default;
};

enum class IncidentKind { MachineLost, SpotReclaimed, Surge };

template <>
struct EnumNames<IncidentKind> {
    static constexpr std::string_view names[] = {"machine-lost", "spot-reclaimed", "surge"};
};

/// An event of the bad day. Each kind reads only its own fields. Lost machines are replaced after the start-up delay.
struct Incident {
    IncidentKind kind = IncidentKind::MachineLost;
    std::optional<Seconds> at; ///< From the start. Empty: when traffic peaks.
    int machines = 1;          ///< Machine lost: how many.
    double factor = 2;         ///< Surge: traffic is this many times as high...
    Seconds duration{1800};    ///< ...for this long.

    bool operator==(const Incident&) const = default;
};

struct ReplaySettings {
    ReplayTraffic traffic = ReplayTraffic::Daily;
    SharedRecording recording;       ///< Never null when `traffic` is Recorded.
    std::optional<Seconds> duration; ///< Empty: the recording's own, or else a day.
    std::optional<Side> side;        ///< Empty: the recommended one.
    AutoscalerSettings autoscaler;
    Seconds startUp{300}; ///< From the metric showing the need for a machine to its first answer.
    std::vector<Incident> incidents;
    double spotShare = 0.5; ///< The most of the fleet that may be spot machines.
    int commitmentYears = 1;

    bool operator==(const ReplaySettings&) const = default;
};

} // namespace inferplan

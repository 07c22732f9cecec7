#pragma once

#include "core/deployment/deployment.h"

namespace inferplan {

/// Each pool's Deployment, with its Services and its disruption budget.
[[nodiscard]] std::string deploymentsYaml(const Deployment& deployment);

/// Each pool's HorizontalPodAutoscaler. That of a fixed pool has the planned count as both bounds.
[[nodiscard]] std::string autoscalersYaml(const Deployment& deployment);

/// The Helm values that make prometheus-adapter serve the metric that the servers scale on.
[[nodiscard]] std::string adapterValuesYaml(const Deployment& deployment);

/// The PodMonitor that makes the Prometheus Operator scrape the servers.
[[nodiscard]] std::string podMonitorYaml(const Deployment& deployment);

} // namespace inferplan

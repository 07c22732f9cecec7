#pragma once

#include "core/deployment/deployment.h"

namespace inferplan {

/// The summary, how to prepare the model and the cluster, and the load test, in Markdown.
[[nodiscard]] std::string deploymentGuide(const Deployment& deployment);

} // namespace inferplan

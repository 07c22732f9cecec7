#pragma once

#include "core/deployment/deployment.h"
#include "present/section.h"

namespace inferplan {

/// Whether the plan and its replay meet the target and, if not, which pool is at fault.
[[nodiscard]] std::string deploymentVerdict(const Deployment& deployment);

/// The fleet, that verdict and the settings.
[[nodiscard]] Section deploymentSummary(const Deployment& deployment);

} // namespace inferplan

#pragma once

#include "core/deployment/deployment.h"
#include "present/section.h"

namespace inferplan {

/// The load test that would confirm the plan, beside the figures that it should show.
[[nodiscard]] Section loadTestSection(const Deployment& deployment);
[[nodiscard]] std::string loadTestCommand(const Deployment& deployment);

} // namespace inferplan

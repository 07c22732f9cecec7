#pragma once

#include "io/export/deploymentsettings.h"
#include "support/planning.h"

namespace inferplan {

/// A scenario that gives its replay no length is replayed for a minute, to keep the tests quick.
inline Deployment deployed(Scenario scenario, Side side = Side::Gpu) {
    scenario.replay.duration = scenario.replay.duration.value_or(Seconds{60});
    Planner planner = builtinPlanner();
    Deployment deployment = deploymentOf(scenario, planner.compare(scenario).side(side).value().option);
    applyDeploymentSettings(deployment, scenario.deployment);
    return deployment;
}

} // namespace inferplan

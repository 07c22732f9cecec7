#pragma once

#include "core/scenario/scenario.h"

namespace inferplan {

class Workspace;

/// How carefully latency is worked out.
enum class Effort {
    Sketch,  ///< One short simulation: for a point of a chart.
    Screen,  ///< A short one, and a longer one when the target lies within its interval: to choose between fleets.
    Confirm, ///< The exact solution or a long simulation: for a fleet that is shown as the answer.
};

/// What any fleet must do for a scenario. It is cheap to copy, so that sweeps can vary it.
struct Job {
    /// Also points the workspace at the scenario's model.
    Job(Workspace& space, const Scenario& scenario, Effort care);

    [[nodiscard]] Job at(PerSecond peak) const;
    [[nodiscard]] Job with(Effort care) const;
    [[nodiscard]] double preprocessVcpus() const { return traffic.peak * preparation; }

    Workspace* workspace;
    Traffic traffic;
    Target target;
    Seconds preparation; ///< Per item on one vCPU, decoding included.
    Bytes tensor;
    Effort effort;
};

/// One vCPU's time to get an item ready: the scenario's preparation, plus decoding when it comes from a camera.
[[nodiscard]] Seconds preparationTime(const Scenario& scenario);

} // namespace inferplan

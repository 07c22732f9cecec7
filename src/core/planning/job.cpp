#include "core/planning/job.h"

#include "core/planning/workspace.h"

namespace inferplan {

Job::Job(Workspace& space, const Scenario& scenario, Effort care)
    : workspace(&space),
      curves(space.curvesOf(scenario.model)),
      traffic(scenario.traffic),
      target(scenario.target),
      preprocessing(preparationTime(scenario)),
      tensor(inputBytes(scenario.model, scenario.preprocessing.tensor)),
      effort(care) {
    traffic.pattern.gaps.sumUp();
}

Job Job::at(PerSecond peak) const {
    Job moved = *this;
    moved.traffic.average = peak * (traffic.average / traffic.peak);
    moved.traffic.peak = peak;
    return moved;
}

Job Job::with(Effort care) const {
    Job changed = *this;
    changed.effort = care;
    return changed;
}

Seconds preparationTime(const Scenario& scenario) {
    const Traffic& traffic = scenario.traffic;
    return scenario.preprocessing.time + (traffic.pattern.shape == Shape::Cameras ? traffic.decodeTime : Seconds{});
}

} // namespace inferplan

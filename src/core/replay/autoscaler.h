#pragma once

#include "core/units/units.h"

#include <deque>

namespace inferplan {

/// The rules of Kubernetes' HorizontalPodAutoscaler, with the default `behavior` written out.
class Autoscaler {
public:
    static constexpr Seconds syncPeriod{15};

    Autoscaler(int min, int max, Seconds scaleDownWindow);

    /// The count that it would settle on for this many machines' worth of the target.
    [[nodiscard]] int settledCount(double demand) const;

    /// The count to run from now on. `ratio` is the metric over its target on the `ready` of the `current` machines.
    /// Call it once a sync period.
    [[nodiscard]] int decide(Seconds now, int current, int ready, double ratio);

private:
    struct Advice {
        Seconds time;
        int count = 0;
    };

    int m_min;
    int m_max;
    Seconds m_scaleDownWindow;
    std::deque<Advice> m_advice; ///< Within the window, without any that a later one equals or exceeds.
};

} // namespace inferplan

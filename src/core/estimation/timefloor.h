#pragma once

#include "core/estimation/device.h"

#include <algorithm>

namespace inferplan {

/// The work that no runtime can avoid. A part that is not known is zero.
struct UnavoidableWork {
    Flops flopsPerItem;
    double weights = 0; ///< The weights that every batch reads, which leaves out tables that are only looked up.
};

/// The shortest time in which a device's hardware could run a batch, whatever the software.
struct TimeFloor {
    Seconds weightsRead; ///< The time to read the weights that do not fit in cache, at the full bandwidth.
    Seconds perItem;     ///< The time of one item's arithmetic at the peak.

    [[nodiscard]] Seconds time(double batch) const { return std::max(weightsRead, perItem * batch); }
};

/// The device must be able to run the precision.
[[nodiscard]] TimeFloor timeFloor(const UnavoidableWork& work, const Device& device, Precision precision);

/// Returns the model's unavoidable work. With no FLOPs given, its weights count unless a timing is too quick for that.
[[nodiscard]] UnavoidableWork unavoidableWork(const ModelProfile& model, const Catalog& catalog);

/// Raises a table of at least two points so that it stays above the floor at every batch, even beyond its last point.
[[nodiscard]] std::vector<BatchPoint> raisedTo(const TimeFloor& floor, std::vector<BatchPoint> points);

/// Returns the smallest factor, up to 1, by which the curve can be scaled and stay above the floor.
[[nodiscard]] double minFactorAbove(const TimeFloor& floor, const BatchCurve& curve);

} // namespace inferplan

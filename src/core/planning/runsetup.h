#pragma once

#include "core/scenario/scenario.h"

namespace inferplan {

/// What a benchmark says about how it was run. Most say little.
struct RunSetup {
    std::string model;
    std::vector<int> inputShape; ///< Of one item.
    std::string device;          ///< In the file's own words: "Tesla T4".
    std::optional<Side> side;
    std::optional<int> cores; ///< Physical cores of one worker.
    std::optional<Precision> precision;
    std::optional<Runtime> runtime;
    bool includesTransfers = false;

    bool operator==(const RunSetup&) const = default;
};

/// Measured batch times that may still lack what a Timing needs.
struct CurveOfSetup {
    BatchCurve curve;
    RunSetup setup;
};

} // namespace inferplan

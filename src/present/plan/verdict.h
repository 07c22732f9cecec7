#pragma once

#include "core/planning/planner.h"
#include "core/planning/sensitivity.h"

namespace inferplan {

struct VerdictText {
    std::string headline; ///< One sentence: what to rent, what it costs and by how much it wins.
    /// Why it is a tie and what to measure, that the bases are unlike, or which limit to relax. May be empty.
    std::string detail;
    std::string command; ///< The shell commands that take a measurement which is needed, one a line.
};

[[nodiscard]] VerdictText verdictText(const Scenario& scenario, const Comparison& comparison);

/// Why a side has no fleet that can run the model, and what to change. Empty when it has one.
[[nodiscard]] std::string whyNoFleet(Side side, const Scenario& scenario, const Comparison& comparison);

/// Why a fleet misses the target, as a clause: "p99 is 316 ms, over the 200 ms target".
[[nodiscard]] std::string whyItMisses(const Scenario& scenario, const Option& option);
/// One sentence on which limit to relax for a fleet that misses the target.
[[nodiscard]] std::string whatToRelax(const Scenario& scenario, const Option& option);

/// "CPU batch time".
[[nodiscard]] std::string displayName(Input input);
/// "falls by 45%", "rises 3×".
[[nodiscard]] std::string changeByFactor(double factor);
/// One sentence on the input that flips the verdict soonest. Empty when there are no sensitivities.
[[nodiscard]] std::string mostSensitiveInput(const Scenario& scenario, const std::vector<Sensitivity>& sensitivities);

} // namespace inferplan

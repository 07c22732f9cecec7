#pragma once

#include "core/planning/planner.h"
#include "core/planning/sensitivity.h"
#include "present/plan/shortfall.h"

namespace inferplan {

struct VerdictText {
    std::string headline; ///< One sentence: what to rent, what it costs and by how much it wins.
    /// This says what was compared and how sure the answer is, or which limit to relax.
    std::string detail;
    std::string command; ///< The shell commands that take a measurement which is needed, one a line.
};

[[nodiscard]] VerdictText verdictText(const Scenario& scenario, const Comparison& comparison);

/// "CPU batch time".
[[nodiscard]] std::string displayName(Input input);
/// "falls by 45%", "rises 3×".
[[nodiscard]] std::string changeByFactor(double factor);
/// One sentence on the input that flips the verdict soonest. Empty when there are no sensitivities.
[[nodiscard]] std::string mostSensitiveInput(const std::vector<Sensitivity>& sensitivities);

} // namespace inferplan

#pragma once

#include "core/planning/breakeven.h"
#include "core/planning/sensitivity.h"
#include "core/planning/sweeps.h"

namespace inferplan {

/// The quick part of an answer: what the cards and the Overview charts show.
struct Overview {
    Scenario scenario;
    Comparison comparison;
    std::vector<LoadPoint> cpuLatency; ///< Empty for a side with no plan.
    std::vector<LoadPoint> gpuLatency;
    BreakEven breakEven;
    bool hasBreakEven = false; ///< The window shows the rest first when the break-even takes long.
};

/// The slower part: what else the catalog offers, and how firm the verdict is.
struct Alternatives {
    std::vector<Option> options;
    std::vector<Sensitivity> sensitivities;
};

[[nodiscard]] Overview overviewWithoutBreakEven(Planner& planner, const Scenario& scenario);
[[nodiscard]] Overview overviewOf(Planner& planner, const Scenario& scenario);
[[nodiscard]] Alternatives alternativesTo(Planner& planner, const Scenario& scenario, const Progress& progress = {});

} // namespace inferplan

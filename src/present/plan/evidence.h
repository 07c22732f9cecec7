#pragma once

#include "core/planning/analysis.h"
#include "present/section.h"

namespace inferplan {

// The sections that back the recommendation, in the report and in `plan --details`.

/// Each side's figures, step by step.
[[nodiscard]] Section arithmeticSection(const Scenario& scenario, const Comparison& comparison);

/// One sentence on the traffic at which the cheaper side changes. Empty when neither fleet ever meets the target.
[[nodiscard]] std::string breakEvenText(const Scenario& scenario, const BreakEven& costs);

/// The break-even, the inputs that would change the verdict, and the same fleets under other pricings.
[[nodiscard]] Section firmnessSection(const Scenario& scenario, const Comparison& comparison, const BreakEven& costs,
                                      const std::vector<Sensitivity>& sensitivities);

/// The head of the catalog's ranking, with why each option was not the one recommended.
[[nodiscard]] Section alternativesSection(const Scenario& scenario, const Comparison& comparison,
                                          const std::vector<Option>& options);

/// Every input, with the basis and source of each batch time and price.
[[nodiscard]] Section assumptionsSection(const Scenario& scenario, const Comparison& comparison,
                                         const Catalog& catalog);

} // namespace inferplan

#pragma once

#include "present/plan/warnings.h"
#include "present/section.h"

namespace inferplan {

/// One sentence on what was asked: the model, the traffic, the target and the market.
[[nodiscard]] std::string questionText(const Scenario& scenario, const Catalog& catalog);

/// The verdict, its detail and its command, as paragraphs.
[[nodiscard]] std::vector<Block> verdictBlocks(const Scenario& scenario, const Comparison& comparison);

/// Sets today's fleet, the CPU fleet and the GPU fleet side by side, with a figure to a row.
[[nodiscard]] Table sideBySide(const Scenario& scenario, const Comparison& comparison);

/// A bullet for each warning.
[[nodiscard]] std::vector<Block> warningBlocks(std::span<const Warning> warnings);

} // namespace inferplan

#pragma once

#include "core/planning/option.h"
#include "present/section.h"

#include <span>

namespace inferplan {

/// Row i describes option i. The columns of the region and the target appear only where they tell rows apart.
struct OptionsTable {
    Table table;
    /// [row][column]. Empty for a column that sorts by its text. A missing figure sorts last.
    std::vector<std::vector<std::optional<double>>> sortKeys;
    std::vector<std::string> dispensable; ///< A narrow view leaves out the columns of these titles, in this order.
};

[[nodiscard]] OptionsTable optionsTable(const Scenario& scenario, std::span<const Option> options);

/// Describes one option in a line: its fleet, its place, its batching and its bottleneck.
[[nodiscard]] std::string optionDetails(const Option& option);

/// Every figure unrounded, for a spreadsheet.
[[nodiscard]] std::string optionsCsv(std::span<const Option> options);

/// Monthly cost against latency, with the Pareto front, or for a deadline the cost of a run against its length.
struct OptionsScatter {
    Chart chart;
    std::vector<std::vector<std::size_t>> optionAt; ///< [series][point]: the index of the option drawn there.
};

[[nodiscard]] OptionsScatter optionsScatter(const Scenario& scenario, std::span<const Option> options);

} // namespace inferplan

#pragma once

#include "io/table/tablereader.h"

namespace inferplan {

// Finds the columns of a table that hold batch times or throughputs, by their names.

[[nodiscard]] bool isThroughputName(const Words& name);
[[nodiscard]] bool isPerItem(const Words& name);
/// How well a column's name fits the mean time of a batch: 0 for not at all, 1 for a percentile or an extreme.
[[nodiscard]] int fitAsBatchTime(const Words& name);
[[nodiscard]] std::optional<std::size_t> batchTimeColumn(const TableReader& table);

/// Two columns of numbers with no header, as pasted from a spreadsheet, of which the first starts with a batch size.
[[nodiscard]] bool isBarePairs(const TableReader& table);

/// The best column to take times from and those that fit as well, as where each device or precision has its own.
[[nodiscard]] std::vector<std::size_t> rivalColumns(const TableReader& table);

} // namespace inferplan

#pragma once

#include "io/table/rowreader.h"

namespace inferplan {

enum class CellKind { Missing, Text, Number, Time };

struct TableColumn {
    std::string title;                 ///< From the header; empty without one.
    std::string unit;                  ///< From a row of units below the header.
    CellKind kind = CellKind::Missing; ///< What most of its first cells hold.
    std::string example;               ///< The first cell of that kind.
};

struct TableStructure {
    Separator separator = Separator::None;
    bool hasHeader = false;
    std::size_t firstDataLine = 1;
    std::vector<TableColumn> columns;
    std::vector<std::string> titles; ///< The lines above the header.
};

/// Finds the separator, the header below any titles, and what each column holds, from the start of the text.
[[nodiscard]] TableStructure findStructure(std::string_view text);

/// A comment among the data, or the totals that a spreadsheet puts below it.
[[nodiscard]] bool isRemark(const std::vector<std::string_view>& cells);

} // namespace inferplan

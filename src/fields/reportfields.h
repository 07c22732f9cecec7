#pragma once

#include "fields/scenariofields.h"

namespace inferplan {

namespace limits {
constexpr std::size_t maxNotesBytes = 10'000;
} // namespace limits

/// The rows of scenarioFields() that say what a report holds.
[[nodiscard]] std::vector<ScenarioField> reportFields();

/// The appendices as files and flags name them, such as "charts", in the order of the report.
[[nodiscard]] std::vector<std::string_view> appendixNames();
/// The switch that includes one of them.
[[nodiscard]] const ScenarioField& appendixField(std::string_view name);

} // namespace inferplan

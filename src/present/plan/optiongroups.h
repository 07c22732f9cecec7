#pragma once

#include "core/planning/option.h"
#include "present/section.h"

#include <span>

namespace inferplan {

// A search gives hundreds of options, most of which differ only in size. These functions make them readable.

/// Returns a short name for the GPU, or for the CPU when there is none: "T4", "L4 slice", "Xeon 8375C".
[[nodiscard]] std::string shortChipName(const Option& option);

/// Options with the same key are near-duplicates: they share the chip and the precision.
[[nodiscard]] std::string groupKey(const Option& option);

/// Options are ranked only within their class.
enum class OptionClass { ThroughServer, BareEngine, MissesTarget };

[[nodiscard]] OptionClass classOf(const Option& option);
[[nodiscard]] std::string headingOf(OptionClass kind);

/// Whether some figures were taken through an inference server, and others are a bare engine's.
[[nodiscard]] bool mixesServerAndEngine(std::span<const Option> options);
/// Says why the two are listed apart.
[[nodiscard]] std::string serverAndEngineNote();

/// Marks the fleets that nobody would rent. The first of each side in each class that meets the target is never one.
[[nodiscard]] std::vector<bool> absurdOptions(std::span<const Option> options);
/// Says which fleets those are.
[[nodiscard]] std::string absurdOptionsNote();

/// Lists the best option of each of the first groups, class by class. It has no blocks when there are none.
[[nodiscard]] Section optionsSection(const Scenario& scenario, std::span<const Option> options, std::size_t maxGroups);

} // namespace inferplan

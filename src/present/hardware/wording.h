#pragma once

#include "i18n/phrase.h"
#include "present/format.h"
#include "present/hardware/topics.h"
#include "present/labels.h"

#include <functional>

namespace inferplan {

// Shared by the topics, which have a file each.

using Blocks = std::vector<Block>;

[[nodiscard]] Blocks peakTopic(const ExplainedPlan& plan);
[[nodiscard]] Blocks rooflineTopic(const ExplainedPlan& plan);
[[nodiscard]] Blocks launchesTopic(const ExplainedPlan& plan, const Option& gpu);
[[nodiscard]] Blocks dataPathsTopic(const ExplainedPlan& plan, const Option& gpu);
[[nodiscard]] Blocks readingsTopic(const ExplainedPlan& plan, const Option& gpu);
[[nodiscard]] Blocks fillingTopic(const ExplainedPlan& plan, const Option& gpu);
[[nodiscard]] Blocks memoryTopic(const ExplainedPlan& plan);
[[nodiscard]] Blocks languageModelsTopic(const ExplainedPlan& plan);

/// Both join the sentences that are not empty.
[[nodiscard]] Paragraph finding(const std::vector<std::string>& sentences);
[[nodiscard]] Paragraph footnote(const std::vector<std::string>& sentences);

/// "T4" for a GPU, and the instance's name for a CPU machine.
[[nodiscard]] std::string deviceName(const Option& option);
/// A name from someone's file, cut to a length that a sentence can carry.
[[nodiscard]] std::string shortName(const std::string& name);

struct FigureBar {
    std::string name;
    double value = 0;
    std::string note;
    Role role = Role::Gpu;
};

/// One level bar for each figure, from zero.
[[nodiscard]] Chart figureChart(std::string title, Axis axis, const std::vector<FigureBar>& bars);

struct SideRow {
    std::string title;
    std::function<std::string(const Option&)> cell;
};

/// A column for each side that has a plan.
[[nodiscard]] Table sideColumns(const ExplainedPlan& plan, const std::vector<SideRow>& rows);

} // namespace inferplan

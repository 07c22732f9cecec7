#pragma once

#include "cli/command.h"
#include "core/scenario/scenario.h"

namespace inferplan {

/// `own`, followed by SCENARIO and the flags of `plan` that change it.
[[nodiscard]] std::vector<Flag> withScenarioFlags(std::vector<Flag> own);

struct PlanInput {
    Scenario scenario;
    Catalog catalog; ///< It has the changes that the scenario carries, or else the user's. Results point into it.
};

/// The scenario named, or the reference service, with those flags applied. It is also written to the file of --save.
/// `language` is what --model names, for a command that takes a language model there.
[[nodiscard]] PlanInput scenarioFrom(const Arguments& arguments, Console& console,
                                     const std::optional<LanguageModel>& language = {});

/// Returns the model that --model names: a built-in one, or a file that is read at the input shape of --shape.
[[nodiscard]] ModelProfile modelNamed(const std::string& name, const Arguments& arguments, const Catalog& catalog,
                                      Console& console);

[[nodiscard]] Flag shapeFlag(const std::string& group);
[[nodiscard]] std::vector<int> inputShapeFrom(const Arguments& arguments);

} // namespace inferplan

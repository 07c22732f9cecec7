#pragma once

#include "cli/catalog/commandcatalog.h"
#include "cli/command.h"

namespace inferplan {

/// `own`, followed by SCENARIO and the flags of `plan` that change it.
[[nodiscard]] std::vector<Flag> withScenarioFlags(std::vector<Flag> own);

/// The scenario named, or the reference service, with those flags applied. It is also written to the file of --save.
/// `language` is what --model names, for a command that takes a language model there.
[[nodiscard]] Scenario scenarioFrom(const Arguments& arguments, Console& console,
                                    const std::optional<LanguageModel>& language = {});

/// The value of --model: a built-in id or a file.
[[nodiscard]] ModelProfile modelNamed(const std::string& name, Console& console);

} // namespace inferplan

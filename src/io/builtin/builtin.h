#pragma once

#include "core/estimation/curvesource.h"
#include "core/scenario/scenario.h"

namespace inferplan {

// What ships in data/. Each is parsed on first use and lives as long as the program.

struct BuiltinEntry {
    std::string id;
    std::string name;
};

/// A file of data/, such as "models/resnet50.json", which the program carries as a Qt resource.
[[nodiscard]] std::string embeddedText(std::string_view path);

[[nodiscard]] const Catalog& builtinCatalog();
[[nodiscard]] const Calibration& builtinCalibration();

[[nodiscard]] std::vector<BuiltinEntry> builtinModels();
[[nodiscard]] std::optional<ModelProfile> builtinModel(std::string_view id);
/// Whether it is a built-in profile, unchanged.
[[nodiscard]] bool isBuiltin(const ModelProfile& profile);

[[nodiscard]] std::vector<BuiltinEntry> exampleScenarios();
[[nodiscard]] std::optional<Scenario> exampleScenario(std::string_view id);

/// The reference photo service, which the window opens on and commands default to.
[[nodiscard]] Scenario referenceScenario();

} // namespace inferplan

#pragma once

#include "cli/console.h"
#include "io/import/importflow.h"

namespace inferplan {

// The answers of the import command for scripts. Each adds its keys to `json`.

void addImportKeys(JsonOutput& json, std::span<const Imported> files, const CombinedImport& combined);
void addLanguageModelKeys(JsonOutput& json, const LanguageModel& model);

} // namespace inferplan

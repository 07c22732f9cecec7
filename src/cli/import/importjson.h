#pragma once

#include "cli/console.h"
#include "io/import/modelimport.h"

namespace inferplan {

// The answers of the import command for scripts. Each adds its keys to `json`.

void addModelKeys(JsonOutput& json, const ModelImport& model);
void addTrafficKeys(JsonOutput& json, const TrafficFile& traffic);
void addTritonKeys(JsonOutput& json, const TritonConfig& config);
void addLanguageModelKeys(JsonOutput& json, const LanguageModel& model);

} // namespace inferplan

#pragma once

#include "core/scenario/scenario.h"
#include "io/source/source.h"

namespace inferplan {

/// What a Triton config.pbtxt says about batching. It holds no timings.
struct TritonConfig {
    std::string name;
    std::string backend;          ///< Or the platform.
    std::vector<int> inputShape;  ///< Of one item of the first input. Empty when an axis is variable.
    int maxBatchSize = 0;         ///< As written: 0 for a model that takes no batches.
    bool dynamicBatching = false; ///< As written. Some backends turn it on by themselves.
    std::vector<int> preferredSizes;
    int instancesPerGpu = 0;
    int cpuInstances = 0;
    Batching batching;                 ///< What to plan with. Its limit is 1 when the server forms no batches.
    std::vector<std::string> warnings; ///< Where the server will depart from the rule that the planner assumes.
};

[[nodiscard]] bool isTritonConfig(std::string_view text);

/// Throws InputError, naming the line.
[[nodiscard]] TritonConfig readTritonConfig(const Source& source);

} // namespace inferplan

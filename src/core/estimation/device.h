#pragma once

#include "core/hardware/catalog.h"
#include "core/workload/profile.h"

namespace inferplan {

/// What one worker runs on: one whole GPU, or some physical cores of a CPU.
struct Device {
    const Gpu* gpu = nullptr;
    const Cpu* cpu = nullptr; ///< Used when there is no GPU.
    int cores = 1;

    auto operator<=>(const Device&) const = default;
};

/// Returns the catalog's device that a timing names, or nothing for an unknown name.
[[nodiscard]] std::optional<Device> deviceOfTiming(const Timing& timing, const Catalog& catalog);

/// Whether a current release of the runtime supports the device. TensorRT dropped the V100 and older GPUs in 10.5.
[[nodiscard]] bool isDeployable(Runtime runtime, const Device& device);
[[nodiscard]] bool isDeployable(const Timing& timing, const Catalog& catalog);

[[nodiscard]] bool runsClassicalModels(const Device& device, Precision precision, Runtime runtime);

/// Returns the runtime that someone who deploys a network on the device is most likely to use.
[[nodiscard]] Runtime usualRuntime(const Device& device);

[[nodiscard]] bool isSameKind(const Device& a, const Device& b);

/// Variants of a GPU that differ only in name or in the size of their memory are one chip.
[[nodiscard]] bool isSameChip(const Device& a, const Device& b);

} // namespace inferplan

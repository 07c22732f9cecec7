#pragma once

#include "core/scenario/scenario.h"

namespace inferplan {

/// The catalog's id or instance name for a device as tools and people name it, such as "Tesla T4".
/// Empty unless exactly one device fits.
[[nodiscard]] std::optional<std::string> deviceCalled(std::string_view name, const Catalog& catalog);

/// Replaces each timing's device that is written as people name it, such as "NVIDIA L4", by the catalog's id.
void resolveDeviceNames(ModelProfile& model, const Catalog& catalog);

/// These two take a device that `deviceCalled` returned.
[[nodiscard]] Side sideOfDevice(std::string_view device, const Catalog& catalog);
[[nodiscard]] std::string nameOfDevice(std::string_view device, const Catalog& catalog);

/// Pins the timing's side to its precision, its runtime and the cheapest family that has its device, so that the plan
/// rests on it. Returns false, and changes nothing, when the scenario's market sells no such machine, or
/// the runtime no longer supports the device.
bool planWithTiming(Scenario& scenario, const Timing& timing, const Catalog& catalog);

} // namespace inferplan

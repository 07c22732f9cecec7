#pragma once

#include "app/widgets/valueslider.h"

namespace inferplan {

/// These run from 0.1 to 100,000 a second, evenly spread on a logarithmic scale.
[[nodiscard]] const Stops& rateStops();
[[nodiscard]] const Stops& batchStops();
/// These are in milliseconds.
[[nodiscard]] const Stops& delayStops();

} // namespace inferplan

#pragma once

#include "io/traffic/series.h"

namespace inferplan {

struct CounterRates {
    std::vector<RateSample> rates;
    std::optional<Seconds> scrapeInterval; ///< Set when the counter was read less often than the file lists it.
};

/// The rates of a running total, which is in time order. A fall is a restart from zero. What accrued over missing
/// steps, or between two scrapes of a counter that the file repeats, is spread evenly over that time.
[[nodiscard]] CounterRates ratesOfCounter(const std::vector<TrafficSample>& totals, Seconds step);

} // namespace inferplan

#pragma once

#include "core/queueing/arrivals.h"

#include <optional>
#include <string>

namespace inferplan {

/// What a log of single requests tells beyond its rates.
struct RequestLog {
    std::uint64_t requests = 0;
    Seconds span;              ///< From the first request to the last.
    PerSecond busiestMinute;   ///< Minutes and seconds are counted from the first request.
    double burstiness = 0;     ///< The gaps' standard deviation over their mean: 0 when even, 1 when random.
    RecordedGaps gaps;         ///< Of the busiest hour, cut to `limits::maxRecordedGaps`; of all of a short log.
    bool wholeSeconds = false; ///< Its times had no fractions, so each second's requests were spread at random.

    /// The gaps give every request's time.
    [[nodiscard]] bool isComplete() const { return gaps.seconds->size() + 1 == requests; }

    bool operator==(const RequestLog&) const = default;
};

/// The user's own traffic, small enough to be saved in a scenario. Make one with the functions below.
struct Recording {
    std::string name;
    Seconds step;
    std::vector<std::optional<PerSecond>> rates; ///< One for each step. Empty where the file has no value.
    PerSecond mean;                              ///< Of the file's values; for a log, its requests over its span.
    PerSecond peak;                              ///< The file's highest value; for a log, its busiest second.
    std::optional<RequestLog> log;
    std::optional<Seconds> startOfDay; ///< The time of day in UTC at which it starts, if its times are dates.

    [[nodiscard]] Seconds duration() const { return step * static_cast<double>(rates.size()); }

    bool operator==(const Recording&) const = default;
};

struct RateSample {
    Seconds time; ///< From any origin.
    PerSecond rate;
    double steps = 1; ///< How many steps in a row have this rate, so that a long idle time takes no memory.
};

namespace limits {
constexpr std::size_t maxRecordedSteps = 100'000; ///< More are averaged into longer steps; the mean and peak stay.
constexpr std::size_t maxRecordedGaps = 50'000;
} // namespace limits

/// From rates that each hold for `step`, in any order. Leave missing values out.
/// It needs at least one sample, finite rates of zero or more, and a step above zero.
[[nodiscard]] Recording recordingOfRates(std::string name, std::vector<RateSample> samples, Seconds step);

/// From the time of each request, in seconds from any origin and in any order.
/// The times must be finite and span at least a microsecond.
[[nodiscard]] Recording recordingOfRequests(std::string name, std::vector<double> times);

/// The requests that the recording holds, missing steps aside.
[[nodiscard]] double requestsIn(const Recording& recording);

/// The rate to plan for. For rates it is the peak. For a log it is the mean rate of the kept gaps, which bring their
/// own bursts.
[[nodiscard]] PerSecond sizingRate(const Recording& recording);

} // namespace inferplan

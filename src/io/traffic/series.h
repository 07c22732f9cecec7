#pragma once

#include "io/table/words.h"
#include "io/traffic/traffic.h"

namespace inferplan {

/// What the values of a series stand for.
struct ValueMeaning {
    enum class Kind { Rate, Count, RunningTotal, Request };

    Kind kind = Kind::Rate;
    Seconds period{1}; ///< Of a rate.
};

struct TrafficSample {
    Seconds time;
    double value = 0;
};

struct TrafficSeries {
    std::string name;
    std::vector<TrafficSample> samples;  ///< In any order, without the missing ones.
    std::optional<ValueMeaning> meaning; ///< Where the file says.
    std::vector<Seconds> missing;        ///< When the file lists a value as unknown.
};

/// Whether a column or a field with this name tells about one request, such as its size or its status.
[[nodiscard]] bool describesOneRequest(const Words& name);

/// Whether a column or a field with this name holds an amount of traffic.
[[nodiscard]] bool namesTraffic(const Words& name);

/// The user's answer. With `orRequests`, one choice is that each row is a request and the numbers are beside the point.
[[nodiscard]] ValueMeaning askMeaning(const Source& source, std::string_view seriesName, bool orRequests);

[[nodiscard]] bool allWhole(const std::vector<TrafficSample>& samples);

/// Whether a series in time order does nothing but rise, apart from a few restarts.
[[nodiscard]] bool looksLikeRunningTotal(const std::vector<TrafficSample>& samples);

/// Asks which series to take and what its values mean, where need be, and turns them into rates.
/// Without a `period`, the gaps between the values give it.
[[nodiscard]] TrafficFile trafficOfSeries(std::vector<TrafficSeries> all, const Source& source,
                                          std::optional<Seconds> period = {});

/// From the time of each request in seconds.
[[nodiscard]] TrafficFile trafficOfRequests(std::vector<double> times, const Source& source);

} // namespace inferplan

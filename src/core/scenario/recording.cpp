#include "core/scenario/recording.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace inferplan {
namespace {

/// The least whole multiple of `step` that covers the span within the limit on steps.
Seconds boundedStep(Seconds span, Seconds step) {
    return step * (std::floor(span / step / static_cast<double>(limits::maxRecordedSteps - 1)) + 1);
}

/// Dates are read as seconds since 1970, and no count from the start of a recording comes near those of this century.
std::optional<Seconds> startOfDayAt(Seconds origin) {
    constexpr Seconds year2000{946'684'800};
    return origin >= year2000 ? std::optional(Seconds{std::fmod(origin.value, hours(24).value)}) : std::nullopt;
}

/// The most requests in one bin, with bins counted from the first request.
double busiestBin(const std::vector<double>& times, Seconds width) {
    double bin = 0;
    double count = 0;
    double most = 0;
    for (const double time : times) {
        const double own = std::floor((time - times.front()) / width.value);
        count = own == bin ? count + 1 : 1;
        bin = own;
        most = std::max(most, count);
    }
    return most;
}

double gapVariation(const std::vector<double>& times) {
    const auto gaps = static_cast<double>(times.size() - 1);
    const double mean = (times.back() - times.front()) / gaps;
    double squares = 0;
    for (std::size_t index = 1; index < times.size(); ++index) {
        const double deviation = times[index] - times[index - 1] - mean;
        squares += deviation * deviation;
    }
    return std::sqrt(squares / gaps) / mean;
}

/// The gaps of the densest run of requests that is as long as the busiest hour's.
RecordedGaps busiestGaps(const std::vector<double>& times) {
    constexpr std::size_t enoughForTheTail = 10'000;
    const auto inBusiestHour = static_cast<std::size_t>(busiestBin(times, hours(1)));
    const std::size_t count =
        std::min(std::clamp(inBusiestHour, enoughForTheTail, limits::maxRecordedGaps), times.size() - 1);
    const auto spanFrom = [&](std::size_t index) { return times[index + count] - times[index]; };
    std::size_t first = 0;
    for (std::size_t index = 1; index + count < times.size(); ++index) {
        // A run within one tick of the log's clock has no rate.
        if (spanFrom(index) > 0 && (spanFrom(first) == 0 || spanFrom(index) < spanFrom(first)))
            first = index;
    }
    std::vector<float> gaps(count);
    for (std::size_t index = 0; index < count; ++index)
        gaps[index] = static_cast<float>(times[first + index + 1] - times[first + index]);
    return {std::make_shared<const std::vector<float>>(std::move(gaps))};
}

} // namespace

Recording recordingOfRates(std::string name, std::vector<RateSample> samples, Seconds step) {
    if (!std::ranges::is_sorted(samples, {}, &RateSample::time))
        std::ranges::sort(samples, {}, &RateSample::time);

    const Seconds origin = samples.front().time;
    const Seconds last = samples.back().time + step * (samples.back().steps - 1);
    Recording recording{std::move(name), boundedStep(last - origin, step)};
    const double stepsInOne = std::round(recording.step / step);
    double inStep = 0;
    double allSteps = 0;
    for (const RateSample& sample : samples) {
        // Rounding keeps a sample that was scraped a little early in its own step.
        double position = std::round((sample.time - origin) / step);
        for (double left = sample.steps; left > 0;) {
            const auto index = static_cast<std::size_t>(position / stepsInOne);
            const double taken = std::min(std::max(static_cast<double>(index + 1) * stepsInOne - position, 1.0), left);
            inStep = index < recording.rates.size() ? inStep + taken : taken;
            recording.rates.resize(std::max(index + 1, recording.rates.size()));
            const PerSecond soFar = recording.rates[index].value_or(PerSecond{});
            recording.rates[index] = soFar + (sample.rate - soFar) * taken / inStep;
            position += taken;
            left -= taken;
        }
        recording.mean += sample.rate * sample.steps;
        allSteps += sample.steps;
        recording.peak = std::max(recording.peak, sample.rate);
    }
    recording.mean = recording.mean / allSteps;
    recording.startOfDay = startOfDayAt(origin);
    return recording;
}

Recording recordingOfRequests(std::string name, std::vector<double> times) {
    if (!std::ranges::is_sorted(times))
        std::ranges::sort(times);
    const Seconds span{times.back() - times.front()};

    constexpr Seconds second{1};
    constexpr Seconds minute{60};
    Recording recording{std::move(name), boundedStep(span, second)};
    recording.rates.assign(static_cast<std::size_t>(span / recording.step) + 1, PerSecond{});
    for (const double time : times)
        recording.rates[static_cast<std::size_t>(Seconds{time - times.front()} / recording.step)]->value += 1;
    for (auto& rate : recording.rates)
        rate = rate->value / recording.step;
    recording.mean = static_cast<double>(times.size()) / span;
    recording.peak = std::max(busiestBin(times, second) / second, recording.mean);
    const PerSecond busiestMinute = std::max(busiestBin(times, minute) / minute, recording.mean);
    recording.log = {times.size(), span, busiestMinute, gapVariation(times), busiestGaps(times)};
    recording.startOfDay = startOfDayAt({times.front()});
    return recording;
}

double requestsIn(const Recording& recording) {
    if (recording.log)
        return static_cast<double>(recording.log->requests);
    double requests = 0;
    for (const auto& rate : recording.rates)
        requests += rate.value_or(PerSecond{}) * recording.step;
    return requests;
}

PerSecond sizingRate(const Recording& recording) {
    if (!recording.log)
        return recording.peak;
    const std::vector<float>& gaps = *recording.log->gaps.seconds;
    const Seconds span{std::accumulate(gaps.begin(), gaps.end(), 0.0)};
    return std::max(static_cast<double>(gaps.size()) / span, recording.mean);
}

} // namespace inferplan

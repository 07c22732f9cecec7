#include "io/traffic/counters.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace inferplan {
namespace {

/// A step in which the counter rose.
struct Rise {
    std::size_t index = 0;  ///< Its place among the rates.
    std::size_t steps = 0;  ///< This step and the flat ones before it.
    bool afterRise = false; ///< Whether those begin at another rise, and not at the start or at missing steps.
};

/// With a scrape interval of less than two steps, a repeat comes at even distances, which idle steps do not keep.
bool repeatsEvenly(const std::vector<std::size_t>& gaps) {
    std::vector<std::size_t> distances;
    std::optional<std::size_t> previous;
    for (std::size_t index = 0; index < gaps.size(); ++index) {
        if (gaps[index] > 2)
            return false;
        if (gaps[index] == 2 && previous)
            distances.push_back(index - *previous);
        if (gaps[index] == 2)
            previous = index;
    }
    return distances.size() >= 4 && std::ranges::max(distances) - std::ranges::min(distances) <= 1;
}

/// The steps from one scrape to the next, where the counter rises only that often. They need not be a whole number.
std::optional<double> stepsPerScrape(const std::vector<Rise>& rises, Seconds step) {
    std::vector<std::size_t> gaps;
    for (const Rise& rise : rises) {
        if (rise.afterRise)
            gaps.push_back(rise.steps);
    }
    if (gaps.empty())
        return std::nullopt;
    const std::size_t minGap = std::ranges::min(gaps);
    if (minGap == 1 && !repeatsEvenly(gaps))
        return std::nullopt;

    // A scrape that lands near the edge of a step shows one step early or late. Longer gaps span idle scrapes.
    const std::size_t maxSingleGap = minGap + (minGap > 2 ? 2 : 1);
    std::vector<std::size_t> single = gaps;
    std::erase_if(single, [maxSingleGap](std::size_t gap) { return gap > maxSingleGap; });
    const double steps = std::accumulate(single.begin(), single.end(), 0.0) / static_cast<double>(single.size());
    const bool onGrid = std::ranges::all_of(gaps, [minGap](std::size_t gap) { return gap % minGap == 0; });
    const bool isRegular = onGrid || single.size() * 2 > gaps.size();
    // Prometheus repeats a value for at most five minutes, so a longer interval needs more than a few rises.
    const bool isPlausible = step * steps <= Seconds{300} || single.size() >= 5;
    return isRegular && isPlausible ? std::optional(steps) : std::nullopt;
}

void spreadOverScrapes(std::vector<RateSample>& rates, const std::vector<Rise>& rises, double steps) {
    for (const Rise& rise : rises) {
        const bool spansIdleScrapes = static_cast<double>(rise.steps) >= steps * 1.5 && rise.steps > 2;
        const auto width = spansIdleScrapes ? static_cast<std::size_t>(std::lround(steps)) : rise.steps;
        const PerSecond rate = rates[rise.index].rate / steps;
        for (std::size_t back = 0; back < width; ++back)
            rates[rise.index - back].rate = rate;
    }
    // The last steps may still be waiting for their scrape.
    const std::size_t last = rises.back().index;
    if (static_cast<double>(rates.size() - 1 - last) < steps) {
        for (std::size_t index = last + 1; index < rates.size(); ++index)
            rates[index].rate = rates[last].rate;
    }
}

} // namespace

CounterRates ratesOfCounter(const std::vector<TrafficSample>& totals, Seconds step) {
    constexpr double maxFilledSteps = 100;
    CounterRates counter;
    std::vector<Rise> rises;
    Rise next;
    for (std::size_t index = 1; index < totals.size(); ++index) {
        const TrafficSample& before = totals[index - 1];
        const auto& [time, total] = totals[index];
        const PerSecond rate = (total >= before.value ? total - before.value : total) / (time - before.time);
        const auto steps = static_cast<int>(std::clamp(std::round((time - before.time) / step), 1.0, maxFilledSteps));
        next.index = counter.rates.size();
        ++next.steps;
        for (int filled = 0; filled < steps; ++filled)
            counter.rates.push_back({before.time + step * filled, rate});
        if (steps > 1) {
            next = {};
        } else if (rate > PerSecond{}) {
            rises.push_back(next);
            next = {.afterRise = true};
        }
    }
    if (const std::optional<double> steps = stepsPerScrape(rises, step)) {
        spreadOverScrapes(counter.rates, rises, *steps);
        counter.scrapeInterval = step * *steps;
    }
    return counter;
}

} // namespace inferplan

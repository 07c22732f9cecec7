#include "io/traffic/series.h"

#include "i18n/phrase.h"
#include "io/table/numbers.h"
#include "io/traffic/counters.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <random>
#include <set>

namespace inferplan {
namespace {

using Kind = ValueMeaning::Kind;

std::string recordingName(const Source& source) {
    return std::filesystem::path(source.origin).filename().string();
}

std::vector<TrafficSeries> chosenAmong(std::vector<TrafficSeries> all, const Source& source) {
    if (all.size() == 1)
        return all;
    Question question{Doubt::Series, phrase("It holds {} series. Which one is the traffic?", all.size())};
    question.choices.push_back({"sum", phrase("all of them, added up")});
    std::set<std::string> taken{"sum"};
    for (std::size_t index = 0; index < all.size(); ++index) {
        const std::string& name = all[index].name;
        const std::string unique = taken.insert(name).second ? name : fmt::format("{} #{}", name, index + 1);
        question.choices.push_back({unique, unique});
    }
    const std::size_t choice = source.ask(question);
    return choice == 0 ? all : std::vector{all[choice - 1]};
}

/// Counts at one time add up; rates at one time are averaged. Returns whether there were any.
bool mergeRepeatedTimes(std::vector<TrafficSample>& samples, Kind kind) {
    std::vector<TrafficSample> merged;
    int repeats = 1;
    for (const TrafficSample& sample : samples) {
        if (merged.empty() || merged.back().time != sample.time) {
            merged.push_back(sample);
            repeats = 1;
        } else if (kind == Kind::Count) {
            merged.back().value += sample.value;
        } else {
            merged.back().value += (sample.value - merged.back().value) / ++repeats;
        }
    }
    const bool any = merged.size() < samples.size();
    samples = std::move(merged);
    return any;
}

/// The smallest gap when the others are multiples of it, as where idle periods are left out. Otherwise the median.
std::optional<Seconds> stepOf(const std::vector<TrafficSeries>& chosen) {
    std::vector<double> gaps;
    for (const TrafficSeries& series : chosen) {
        std::vector<Seconds> times = series.missing;
        std::ranges::transform(series.samples, std::back_inserter(times), &TrafficSample::time);
        std::ranges::sort(times);
        for (std::size_t index = 1; index < times.size(); ++index) {
            if (const double gap = std::round(inMilliseconds(times[index] - times[index - 1])); gap > 0)
                gaps.push_back(gap); // To the millisecond, as clocks are read.
        }
    }
    if (gaps.empty())
        return std::nullopt;
    std::ranges::sort(gaps);
    const double median = gaps[(gaps.size() - 1) / 2];
    const bool isStray = gaps.size() > 20 && gaps[1] > gaps[0] && gaps[gaps.size() / 10] == median;
    const bool onGrid = std::ranges::all_of(gaps, [&gaps](double gap) { return std::fmod(gap, gaps.front()) == 0; });
    return milliseconds(onGrid && !isStray ? gaps.front() : median);
}

std::vector<RateSample> ratesOf(const TrafficSeries& series, Seconds step, std::optional<Seconds>& scrapeInterval) {
    if (series.meaning->kind == Kind::RunningTotal) {
        CounterRates counter = ratesOfCounter(series.samples, step);
        scrapeInterval = std::max(scrapeInterval, counter.scrapeInterval);
        return std::move(counter.rates);
    }
    const Seconds period = series.meaning->kind == Kind::Count ? step : series.meaning->period;
    std::vector<RateSample> rates;
    rates.reserve(series.samples.size());
    for (const auto& [time, value] : series.samples)
        rates.push_back({time, value / period});
    return rates;
}

std::vector<RateSample> summedRates(const std::vector<TrafficSeries>& chosen, Seconds step,
                                    std::optional<Seconds>& scrapeInterval) {
    if (chosen.size() == 1)
        return ratesOf(chosen.front(), step, scrapeInterval);
    const Seconds origin = chosen.front().samples.front().time;
    std::map<double, PerSecond> sums;
    for (const TrafficSeries& series : chosen) {
        std::map<double, PerSecond> own; // Two of its samples may fall in one step, and must not add up.
        for (const RateSample& sample : ratesOf(series, step, scrapeInterval))
            own[std::round((sample.time - origin) / step)] = sample.rate;
        for (const auto& [position, rate] : own)
            sums[position] += rate;
    }
    std::vector<RateSample> rates;
    rates.reserve(sums.size());
    for (const auto& [position, rate] : sums)
        rates.push_back({origin + step * position, rate});
    return rates;
}

void prepareSeries(TrafficSeries& series, const Source& source, std::vector<std::string>& notes) {
    const auto negative = std::ranges::find_if(series.samples, [](const TrafficSample& s) { return s.value < 0; });
    if (negative != series.samples.end())
        source.refuse(phrase("\"{}\" has the value {}, so it is not traffic.", excerpt(series.name), negative->value));
    if (!series.meaning || source.hasAnswer(Doubt::Values))
        series.meaning = askMeaning(source, series.name, false);
    std::ranges::stable_sort(series.samples, {}, &TrafficSample::time);
    if (mergeRepeatedTimes(series.samples, series.meaning->kind) && notes.empty()) {
        notes.push_back(series.meaning->kind == Kind::Count ? phrase("Counts that share a time are added up.")
                                                            : phrase("Values that share a time are averaged."));
    }
}

/// Adds a rate of 0 for each period that has neither a rate nor an unknown value, and returns how many there were.
std::size_t addIdlePeriods(std::vector<RateSample>& rates, std::vector<Seconds> listed, Seconds step) {
    std::ranges::transform(rates, std::back_inserter(listed), &RateSample::time);
    std::ranges::sort(listed);
    std::size_t idle = 0;
    for (std::size_t index = 1; index < listed.size(); ++index) {
        const double periods = std::round((listed[index] - listed[index - 1]) / step) - 1;
        if (periods >= 1) {
            rates.push_back({listed[index - 1] + step, PerSecond{}, periods});
            idle += static_cast<std::size_t>(periods);
        }
    }
    return idle;
}

/// A count is not written for a period with no requests, but a rate that is not written was not measured.
void recordRates(TrafficFile& file, const std::vector<TrafficSeries>& chosen, Seconds step, const Source& source) {
    std::optional<Seconds> scrapeInterval;
    std::vector<RateSample> rates = summedRates(chosen, step, scrapeInterval);
    if (std::ranges::all_of(rates, [](const RateSample& sample) { return sample.rate == PerSecond{}; }))
        source.refuse(phrase("Its rate is 0 throughout. Export a range of time in which there was traffic."));
    const auto isUsable = [](const RateSample& sample) {
        return std::isfinite(sample.time.value) && std::isfinite(sample.rate.value) && sample.rate.value >= 0;
    };
    if (!std::isfinite(step.value) || step.value <= 0)
        source.refuse(phrase("There are no rates over time. Export a longer period."));
    if (!std::ranges::all_of(rates, isUsable))
        source.refuse(phrase("A rate is negative or not a number. Export requests per second."));
    if (scrapeInterval) {
        file.notes.push_back(phrase("The counter rises only every {:.0f} s, as when a query repeats the last scrape, "
                                    "so each rise is spread over that time.",
                                    scrapeInterval->value));
    }
    std::vector<Seconds> unknown;
    for (const TrafficSeries& series : chosen)
        unknown.insert(unknown.end(), series.missing.begin(), series.missing.end());
    const bool areCounts =
        std::ranges::all_of(chosen, [](const TrafficSeries& series) { return series.meaning->kind == Kind::Count; });
    const std::size_t idle = areCounts ? addIdlePeriods(rates, unknown, step) : 0;
    if (idle > 0)
        file.notes.push_back(phrase("Periods with no count ({} of them) are taken to have had no requests.", idle));
    file.recording = recordingOfRates(recordingName(source), std::move(rates), step);

    const auto gaps = static_cast<std::size_t>(std::ranges::count(file.recording.rates, std::optional<PerSecond>()));
    if (gaps + unknown.size() > 0)
        file.notes.push_back(
            phrase("Missing values ({} of them) are left out of the average.", std::max(gaps, unknown.size())));
}

/// The step of a clock that is too coarse to tell the requests apart: a minute, a second, or 0 for a fine one.
double coarseTick(const std::vector<double>& times) {
    if (std::ranges::any_of(times, [](double time) { return time != std::floor(time); }))
        return 0;
    if (std::ranges::adjacent_find(times) == times.end() || times.front() == times.back())
        return 0;
    const bool wholeMinutes = std::ranges::all_of(times, [](double time) { return std::fmod(time, 60) == 0; });
    return wholeMinutes ? 60 : 1;
}

/// Taken as written, each tick's requests would arrive in one instant and pass for a burst. The times stay in order,
/// and the first stays where it is, since seconds are counted from it.
void spreadWithinTicks(std::vector<double>& times, double tick) {
    std::mt19937_64 random(times.size());
    for (auto first = times.begin() + 1; first != times.end();) {
        const auto end = std::find_if(first, times.end(), [start = *first](double time) { return time != start; });
        for (auto time = first; time != end; ++time)
            *time += tick * 0.999 * std::ldexp(static_cast<double>(random() >> 11U), -53);
        std::sort(first, end);
        first = end;
    }
}

} // namespace

bool describesOneRequest(const Words& name) {
    return !ratePeriodIn(name) &&
           (durationUnitIn(name) ||
            name.hasAny({"id", "index", "token", "tokens", "bytes", "size", "length", "time", "timestamp", "latency",
                         "duration", "status", "code", "port", "batch", "width", "height", "ip"}));
}

bool namesTraffic(const Words& name) {
    return ratePeriodIn(name) || name.hasAny({"value", "values", "rate", "count", "counts", "requests", "total", "sum",
                                              "traffic", "hits", "invocations", "calls", "throughput", "load"});
}

ValueMeaning askMeaning(const Source& source, std::string_view seriesName, bool orRequests) {
    constexpr ValueMeaning meanings[] = {
        {Kind::Rate, {1}}, {Kind::Rate, {60}}, {Kind::Count}, {Kind::RunningTotal}, {Kind::Request}};
    Question question{Doubt::Values,
                      phrase("Does \"{}\" hold rates, counts or running totals?", excerpt(seriesName)),
                      {{"rates", phrase("requests per second")},
                       {"per-minute", phrase("requests per minute")},
                       {"counts", phrase("the requests in each period")},
                       {"totals", phrase("a running total, as a counter keeps")}}};
    if (orRequests)
        question.choices.push_back({"requests", phrase("none of these: each row is one request")});
    return meanings[source.ask(question)];
}

bool allWhole(const std::vector<TrafficSample>& samples) {
    return std::ranges::all_of(samples, [](const TrafficSample& s) { return s.value == std::floor(s.value); });
}

bool looksLikeRunningTotal(const std::vector<TrafficSample>& samples) {
    std::size_t rises = 0;
    std::size_t falls = 0;
    for (std::size_t index = 1; index < samples.size(); ++index) {
        rises += samples[index].value > samples[index - 1].value ? 1 : 0;
        falls += samples[index].value < samples[index - 1].value ? 1 : 0;
    }
    return rises > 0 && falls * 10 <= rises;
}

TrafficFile trafficOfSeries(std::vector<TrafficSeries> all, const Source& source, std::optional<Seconds> period) {
    std::erase_if(all, [](const TrafficSeries& series) { return series.samples.empty(); });
    if (all.empty())
        source.refuse(phrase("It holds no values. Export a range of time in which there was traffic."));
    const auto oneValue = [&source] {
        source.refuse(phrase("It has values at one time only, so their period is unknown. Export a longer range."));
    };
    if (!stepOf(all))
        oneValue();

    TrafficFile file;
    std::vector<TrafficSeries> chosen = chosenAmong(std::move(all), source);
    for (TrafficSeries& series : chosen)
        prepareSeries(series, source, file.notes);
    const std::optional<Seconds> step = period ? period : stepOf(chosen);
    if (!step)
        oneValue();
    recordRates(file, chosen, *step, source);
    return file;
}

TrafficFile trafficOfRequests(std::vector<double> times, const Source& source) {
    if (times.size() < 2)
        source.refuse(phrase("A log needs at least two requests, and this one has {}.", times.size()));
    if (!std::ranges::all_of(times, [](double time) { return std::isfinite(time); }))
        source.refuse(phrase("A request's time is not a number."));
    TrafficFile file;
    if (!std::ranges::is_sorted(times))
        std::ranges::sort(times);
    const double tick = coarseTick(times);
    if (tick > 0) {
        spreadWithinTicks(times, tick);
        file.notes.push_back(phrase("The log's clock ticks every {} s, so requests are spread at random within each "
                                    "tick. Shorter bursts cannot be seen.",
                                    tick));
    }
    if (Seconds{times.back() - times.front()} < microseconds(1))
        source.refuse(phrase("The requests span no time, so they have no rate. Export a longer period."));
    std::vector<float> gaps(times.size() - 1);
    for (std::size_t index = 0; index < gaps.size(); ++index)
        gaps[index] = static_cast<float>(times[index + 1] - times[index]);
    file.everyGap = {std::make_shared<const std::vector<float>>(std::move(gaps))};
    file.recording = recordingOfRequests(recordingName(source), std::move(times));
    file.recording.log->wholeSeconds = tick > 0;
    return file;
}

} // namespace inferplan

#include "core/traffic/schedule.h"

#include "core/scenario/replaylimits.h"
#include "core/traffic/apply.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace inferplan {
namespace {

constexpr int minutesInDay = 24 * 60;

/// Missing steps lie on the line between their neighbours: a gap in monitoring is not a gap in traffic.
std::vector<PerSecond> withGapsBridged(const std::vector<std::optional<PerSecond>>& rates, double growth) {
    std::vector<PerSecond> bridged;
    bridged.reserve(rates.size());
    for (std::size_t index = 0; index < rates.size(); ++index) {
        if (!rates[index])
            continue;
        const PerSecond next = *rates[index] * growth;
        const PerSecond last = bridged.empty() ? next : bridged.back();
        const PerSecond rise = (next - last) / static_cast<double>(index + 1 - bridged.size());
        for (std::size_t missing = index - bridged.size(); missing > 0; --missing)
            bridged.push_back(next - rise * static_cast<double>(missing));
        bridged.push_back(next);
    }
    bridged.resize(rates.size(), bridged.empty() ? PerSecond{} : bridged.back());
    return bridged;
}

} // namespace

std::vector<PerSecond> dailyPattern(PerSecond average, PerSecond peak) {
    // A raised cosine above a floor, sharpened by the power that gives the average.
    constexpr int peakMinute = 14 * 60;
    const PerSecond night = average * std::min(1.0, average / peak);
    std::vector<PerSecond> rates(minutesInDay);
    double blunt = 1;
    double sharp = 1e7;
    for (int round = 0; round < 30; ++round) {
        const double power = std::sqrt(blunt * sharp);
        PerSecond sum;
        for (int minute = 0; minute < minutesInDay; ++minute) {
            const double height = (1 + std::cos(2 * std::numbers::pi * (minute - peakMinute) / minutesInDay)) / 2;
            sum += rates[minute] = night + (peak - night) * std::pow(height, power);
        }
        (sum / minutesInDay > average ? blunt : sharp) = power;
    }
    return rates;
}

Seconds replayDuration(const Scenario& scenario) {
    const Recording* recording = replayedRecording(scenario);
    const Seconds own = recording ? std::min(recording->duration(), limits::maxReplayDuration) : hours(24);
    return scenario.replay.duration.value_or(own);
}

bool playsLoggedGaps(const Scenario& scenario) {
    const Recording* recording = replayedRecording(scenario);
    if (!recording || !recording->log || !recording->log->isComplete())
        return false;
    return recording->log->span <= hours(1) || std::abs(growthOf(scenario) - 1) < 1e-6;
}

Schedule::Schedule(const Scenario& scenario) : m_duration(replayDuration(scenario)) {
    takeRates(scenario);
    if (hasTooManySteps())
        return;
    for (const Incident& incident : scenario.replay.incidents) {
        const Seconds at = timeOf(incident);
        if (at < m_duration)
            m_firstIncident = std::min(at, m_firstIncident.value_or(at));
        if (incident.kind == IncidentKind::Surge)
            m_surges.push_back({{at, at + incident.duration}, incident.factor});
    }
    for (Seconds time; time < m_duration;) {
        const Stretch stretch = stretchAt(time);
        m_requests += stretch.rate * (stretch.end - time);
        m_highestRate = std::max(m_highestRate, stretch.rate);
        time = stretch.end;
    }
}

void Schedule::takeRates(const Scenario& scenario) {
    const Recording* recording = replayedRecording(scenario);
    const bool daily = scenario.replay.traffic == ReplayTraffic::Daily;
    if (recording) {
        m_step = recording->step;
        m_rates = withGapsBridged(recording->rates, growthOf(scenario));
    } else {
        m_step = hours(24) / minutesInDay;
        m_rates =
            daily ? dailyPattern(scenario.traffic.average, scenario.traffic.peak) : std::vector{scenario.traffic.peak};
    }
    const double steps = std::min(std::ceil(m_duration / m_step), static_cast<double>(m_rates.size()));
    const auto [lowest, highest] = std::ranges::minmax(std::span(m_rates).first(static_cast<std::size_t>(steps)));
    const auto peakStep = static_cast<double>(std::ranges::find(m_rates, highest) - m_rates.begin());
    m_peakTime = lowest == highest ? m_duration / 4 : m_step * peakStep;
    if (playsLoggedGaps(scenario)) {
        m_step = recording->duration();
        m_rates = {requestsIn(*recording) * growthOf(scenario) / m_step};
    }
}

std::size_t Schedule::stepAt(Seconds time) const {
    const auto step = static_cast<std::size_t>(time / m_step);
    // Rounding can put a step's start in the step before.
    return m_step * static_cast<double>(step + 1) <= time ? step + 1 : step;
}

PerSecond Schedule::usualRateAt(Seconds time) const {
    return m_rates[stepAt(time) % m_rates.size()];
}

Schedule::Stretch Schedule::stretchAt(Seconds time) const {
    Stretch stretch{usualRateAt(time), std::min(m_step * static_cast<double>(stepAt(time) + 1), m_duration)};
    for (const auto& [period, factor] : m_surges) {
        if (time < period.from) {
            stretch.end = std::min(stretch.end, period.from);
        } else if (time < period.to) {
            stretch.end = std::min(stretch.end, period.to);
            stretch.rate = stretch.rate * factor;
        }
    }
    return stretch;
}

PerSecond Schedule::busiestRate(Period period, Seconds length) const {
    length = std::min(std::max(length, Seconds{1}), period.length());
    const Seconds firstEnd = std::min(period.from + length, period.to);
    double inside = 0;
    Seconds head = period.from;
    while (head < firstEnd) {
        const Stretch stretch = stretchAt(head);
        const Seconds end = std::min(stretch.end, firstEnd);
        inside += stretch.rate * (end - std::exchange(head, end));
    }
    // The count in a sliding window turns only where one of its ends meets a change of rate.
    double most = inside;
    for (Seconds tail = period.from; head < period.to;) {
        const Stretch entering = stretchAt(head);
        const Stretch leaving = stretchAt(tail);
        const Seconds headEnd = std::min(entering.end, period.to);
        const Seconds step = std::min(headEnd - head, leaving.end - tail);
        inside += (entering.rate - leaving.rate) * step;
        most = std::max(most, inside);
        head = step == headEnd - head ? headEnd : head + step;
        tail = step == leaving.end - tail ? leaving.end : tail + step;
    }
    return most / length;
}

Period Schedule::periodWithin(double requests) const {
    if (m_requests <= requests)
        return {{}, m_duration};
    const Seconds affordable = requests / m_highestRate;
    const auto roundedDown = [&](Seconds time) {
        const double unit = affordable >= Seconds{60} ? 60 : std::min(affordable.value, 1.0);
        return Seconds{std::floor(time.value / unit) * unit};
    };
    const Seconds length = roundedDown(affordable);
    const Seconds wanted = m_firstIncident ? *m_firstIncident - length / 8 : m_peakTime - length / 2;
    const Seconds from = roundedDown(std::max(Seconds{}, std::min(wanted, m_duration - length)));
    return {from, std::min(from + length, m_duration)};
}

} // namespace inferplan

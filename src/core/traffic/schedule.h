#pragma once

#include "core/scenario/scenario.h"

namespace inferplan {

/// The rate of each minute of a day that peaks at 14:00, rests at 02:00 and has this average and peak.
[[nodiscard]] std::vector<PerSecond> dailyPattern(PerSecond average, PerSecond peak);

/// How long a scenario's replay lasts.
[[nodiscard]] Seconds replayDuration(const Scenario& scenario);

/// The replay plays a log's own gaps, as the planner does. A long log, or one whose hours growth would squeeze, keeps
/// its count of each second instead.
[[nodiscard]] bool playsLoggedGaps(const Scenario& scenario);

struct Period {
    Seconds from;
    Seconds to;

    [[nodiscard]] Seconds length() const { return to - from; }
};

/// The rate of a replay over time: its pattern or recording in a loop, with the surges.
class Schedule {
public:
    /// The rate holds until `end`.
    struct Stretch {
        PerSecond rate;
        Seconds end;
    };

    explicit Schedule(const Scenario& scenario);

    /// Whether the recording is too fine to loop for so long. The schedule then cannot be used.
    [[nodiscard]] bool hasTooManySteps() const { return m_duration / m_step > 1e8; }
    [[nodiscard]] PerSecond highestRate() const { return m_highestRate; }

    [[nodiscard]] Seconds duration() const { return m_duration; }
    [[nodiscard]] Stretch stretchAt(Seconds time) const;
    /// Before any surge.
    [[nodiscard]] PerSecond usualRateAt(Seconds time) const;
    [[nodiscard]] double requests() const { return m_requests; }
    [[nodiscard]] Seconds timeOf(const Incident& incident) const { return incident.at.value_or(m_peakTime); }

    /// The highest mean rate over any stretch of this length within the period.
    [[nodiscard]] PerSecond busiestRate(Period period, Seconds length) const;

    /// The whole replay if it has at most this many requests, or else a part around the first incident or the peak.
    [[nodiscard]] Period periodWithin(double requests) const;

private:
    struct Surge {
        Period period;
        double factor = 1;
    };

    void takeRates(const Scenario& scenario);
    [[nodiscard]] std::size_t stepAt(Seconds time) const;

    Seconds m_duration;
    Seconds m_step;
    std::vector<PerSecond> m_rates;
    std::vector<Surge> m_surges;
    Seconds m_peakTime;
    std::optional<Seconds> m_firstIncident;
    PerSecond m_highestRate;
    double m_requests = 0;
};

} // namespace inferplan

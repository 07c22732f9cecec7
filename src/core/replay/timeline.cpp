#include "core/replay/timeline.h"

#include "core/network/network.h"
#include "core/replay/machinegroup.h"
#include "core/scenario/replaylimits.h"
#include "core/traffic/playback.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace inferplan {
namespace {

/// A round interval that gives a chart about a point for each pixel.
Seconds sampleInterval(Seconds length) {
    constexpr double maxSamples = 750;
    for (const double seconds : {1, 5, 15, 30, 60, 120, 300, 900, 1800}) {
        if (length.value <= seconds * maxSamples)
            return {seconds};
    }
    return hours(std::ceil(inHours(length) / maxSamples));
}

/// An autoscaled pool starts with the count that its target load gives for the first rate.
MachineGroup startingGroup(const Scenario& scenario, const PoolScaling& scaling, PerSecond rate) {
    if (scaling.minMachines == scaling.maxMachines)
        return {scaling.minMachines, scenario.replay.startUp};
    return {Autoscaler(scaling.minMachines, scaling.maxMachines, scaling.scaleDownWindow), rate / scaling.targetRate,
            scenario.replay.startUp};
}

class Run {
public:
    Run(const Scenario& scenario, const ReplayFleet& fleet, const Schedule& schedule, Period period);

    Timeline play(const ReplayControl& control);

private:
    [[nodiscard]] Seconds nextStop() const;
    void playUntil(Seconds until, const std::stop_token& stop);
    void noteBacklog(Seconds time, std::uint64_t backlog);
    void blameMisses(Seconds elapsed);
    void strikeIncidents();
    void scale();
    void resize(const MachineCounts& lost = {});
    void openSample();
    void closeSample();
    [[nodiscard]] PerSecond capacity() const { return m_fleet.throughput(m_ready); }

    const Scenario& m_scenario;
    const ReplayFleet& m_fleet;
    Playback m_playback;
    Network m_network;
    std::vector<MachineGroup> m_groups; ///< These three have an element for each pool.
    std::vector<ScalingMeter> m_meters;
    MachineCounts m_ready;
    Timeline m_timeline;
    Histogram m_allLatencies;
    Seconds m_now;
    Seconds m_nextSync;
    Seconds m_nextSample;
    std::size_t m_nextIncident = 0;
    RequestCounts m_lastBlamed;
    std::optional<PoolId> m_blamed; ///< Empty while no request is late or dropped.
    RequestCounts m_lastSample;
};

Run::Run(const Scenario& scenario, const ReplayFleet& fleet, const Schedule& schedule, Period period)
    : m_scenario(scenario),
      m_fleet(fleet),
      m_playback(scenario, schedule, period),
      m_network(fleet.path, balancingOf(scenario.traffic.pattern, scenario.traffic.balancing), scenario.target.latency,
                limits::maxBacklog),
      m_ready(fleet.pools.size()),
      m_timeline{period, sampleInterval(period.length())},
      m_now(period.from),
      m_nextSync(period.from + Autoscaler::syncPeriod) {
    for (PoolId pool = 0; pool < fleet.pools.size(); ++pool) {
        const PoolScaling scaling = scalingOf(scenario, fleet, pool);
        m_groups.push_back(startingGroup(scenario, scaling, schedule.usualRateAt(period.from)));
        m_meters.emplace_back(scaling, period.from, schedule.usualRateAt(period.from));
    }
    m_timeline.missedAt.resize(fleet.pools.size());
    for (const Incident& incident : scenario.replay.incidents) {
        if (const Seconds at = schedule.timeOf(incident); at >= period.from && at < period.to) {
            auto& played = m_timeline.incidents;
            played.insert(std::ranges::upper_bound(played, at, {}, &PlayedIncident::at),
                          {incident, at, MachineCounts(fleet.pools.size())});
        }
    }
    resize();
}

Timeline Run::play(const ReplayControl& control) {
    const Period period = m_timeline.period;
    int hundredthsTold = 0;
    strikeIncidents();
    openSample();
    while (true) {
        playUntil(nextStop(), control.stop);
        if (m_now >= period.to)
            break;
        if (m_now >= m_nextSync)
            scale();
        resize();
        strikeIncidents();
        if (m_now >= m_nextSample) {
            closeSample();
            openSample();
        }
        const auto hundredths = static_cast<int>(100 * (m_now - period.from) / period.length());
        if (control.progress && hundredths > std::exchange(hundredthsTold, hundredths))
            control.progress(hundredths / 100.0);
    }
    m_network.drain();
    blameMisses({});
    closeSample();
    m_timeline.counts = m_network.counts();
    if (m_allLatencies.count() > 0)
        m_timeline.latency = m_allLatencies.quantile(m_scenario.target.percentile);
    m_timeline.longestStay = {m_network.batches().longestStay};
    std::ranges::transform(m_groups, std::back_inserter(m_timeline.usage), &MachineGroup::usage);
    return std::move(m_timeline);
}

Seconds Run::nextStop() const {
    Seconds stop = std::min({m_nextSync, m_nextSample, m_timeline.period.to});
    for (const MachineGroup& group : m_groups)
        stop = std::min(stop, group.nextReadyTime().value_or(stop));
    return m_nextIncident < m_timeline.incidents.size() ? std::min(stop, m_timeline.incidents[m_nextIncident].at)
                                                        : stop;
}

void Run::playUntil(Seconds until, const std::stop_token& stop) {
    ReplaySample& sample = m_timeline.samples.back();
    sample.capacity = std::min(sample.capacity, capacity());
    sample.starting = std::max(sample.starting, m_groups[modelPool].starting());
    for (PoolId pool = 0; pool < m_groups.size(); ++pool) {
        sample.machines[pool] = std::min(sample.machines[pool], m_ready[pool]);
        // Preprocessing servers drain within milliseconds, which is not worth a whole period's rent.
        m_groups[pool].rent(until - m_now, pool == modelPool ? m_network.draining(pool) : 0);
    }

    // Reading the backlog visits every machine, so it is read once for about this many requests.
    const std::size_t between = std::max(256, 16 * std::reduce(m_ready.begin(), m_ready.end()));
    for (auto times = m_playback.next(until, between); !times.empty() && !stop.stop_requested();
         times = m_playback.next(until, between)) {
        m_network.offer(times);
        // The last one has only just arrived, and has not had its chance to start.
        noteBacklog({times.back()}, std::max<std::uint64_t>(m_network.backlog(), 1) - 1);
    }
    if (stop.stop_requested())
        throw Cancelled{};
    m_network.runUntil(until);
    noteBacklog(until, m_network.backlog());
    blameMisses(until - m_now);
    m_now = until;
}

void Run::noteBacklog(Seconds time, std::uint64_t backlog) {
    std::uint64_t& inSample = m_timeline.samples.back().backlog;
    inSample = std::max(inSample, backlog);
    if (backlog <= m_timeline.maxBacklog)
        return;
    m_timeline.maxBacklog = backlog;
    m_timeline.maxBacklogAt = time;
    if (const PerSecond rate = capacity(); rate > PerSecond{})
        m_timeline.maxBacklogWork = static_cast<double>(backlog) / rate;
}

/// The pool with the least capacity is to blame. It stays so while its backlog drains, even into the other pool.
void Run::blameMisses(Seconds elapsed) {
    const RequestCounts last = std::exchange(m_lastBlamed, m_network.counts());
    const std::uint64_t missed = m_lastBlamed.missed() - last.missed();
    if (missed == 0) {
        m_blamed.reset();
        return;
    }
    if (!m_blamed || static_cast<double>(m_lastBlamed.requests - last.requests) > capacity() * elapsed)
        m_blamed = m_fleet.bottleneck(m_ready);
    m_timeline.missedAt[*m_blamed] += missed;
}

void Run::strikeIncidents() {
    auto& incidents = m_timeline.incidents;
    for (; m_nextIncident < incidents.size() && incidents[m_nextIncident].at <= m_now; ++m_nextIncident) {
        PlayedIncident& played = incidents[m_nextIncident];
        if (played.incident.kind == IncidentKind::MachineLost) {
            played.lost[modelPool] = m_groups[modelPool].lose(played.incident.machines, m_now);
        } else if (played.incident.kind == IncidentKind::SpotReclaimed) {
            for (PoolId pool = 0; pool < m_groups.size(); ++pool)
                played.lost[pool] = m_groups[pool].lose(spotAllowance(m_ready[pool], spotShareOf(m_scenario)), m_now);
        }
        resize(played.lost);
    }
}

void Run::scale() {
    m_nextSync += Autoscaler::syncPeriod;
    // Neither Triton's counters nor CPU use can show the requests that still wait to be preprocessed.
    const BatchCounts& batches = m_network.batches();
    const ScalingMeter::Reading reading{m_now,
                                        static_cast<double>(batches.offered),
                                        static_cast<double>(m_network.counts().served),
                                        {batches.waitedSeconds}};
    for (PoolId pool = 0; pool < m_groups.size(); ++pool)
        m_groups[pool].scale(m_now, m_meters[pool].ratio(reading, m_ready[pool]));
}

void Run::resize(const MachineCounts& lost) {
    for (PoolId pool = 0; pool < m_groups.size(); ++pool) {
        m_groups[pool].admitStarted(m_now);
        m_ready[pool] = m_groups[pool].ready();
        m_network.resize(pool, m_ready[pool], ofPool(lost, pool));
    }
}

void Run::openSample() {
    m_timeline.samples.push_back({m_now, {}, capacity(), m_ready});
    m_nextSample = m_now + m_timeline.interval;
    // A sliver at the end would have too few requests for a rate, so it joins this sample.
    if (m_timeline.period.to - m_nextSample < m_timeline.interval / 2)
        m_nextSample = m_timeline.period.to;
}

void Run::closeSample() {
    const RequestCounts last = std::exchange(m_lastSample, m_network.counts());
    ReplaySample& sample = m_timeline.samples.back();
    sample.traffic = static_cast<double>(m_lastSample.requests - last.requests) / (m_now - sample.time);
    sample.dropped = m_lastSample.dropped - last.dropped;
    if (Histogram& latencies = m_network.latencies(); latencies.count() > 0) {
        sample.latency = latencies.quantile(m_scenario.target.percentile);
        m_allLatencies.merge(latencies);
        latencies.clear();
    }
}

} // namespace

Timeline playTimeline(const Scenario& scenario, const ReplayFleet& fleet, const Schedule& schedule, Period period,
                      const ReplayControl& control) {
    return Run(scenario, fleet, schedule, period).play(control);
}

} // namespace inferplan

#include "core/replay/timeline.h"

#include "core/replay/limits.h"
#include "core/replay/machinegroup.h"
#include "core/replay/pipeline.h"
#include "core/traffic/playback.h"

#include <cmath>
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
    void resize(int lostServers);
    void openSample();
    void closeSample();
    [[nodiscard]] PerSecond capacity() const { return m_fleet.throughput(m_servers.ready(), m_gateways.ready()); }

    const Scenario& m_scenario;
    const ReplayFleet& m_fleet;
    PoolScaling m_serverScaling;
    PoolScaling m_gatewayScaling;
    Playback m_playback;
    Pipeline m_pipeline;
    MachineGroup m_servers;
    MachineGroup m_gateways;
    ScalingMeter m_serverMeter;
    ScalingMeter m_gatewayMeter;
    Timeline m_timeline;
    Histogram m_allLatencies;
    Seconds m_now;
    Seconds m_nextSync;
    Seconds m_nextSample;
    std::size_t m_nextIncident = 0;
    RequestCounts m_lastBlamed;
    std::optional<PoolRole> m_blamed; ///< Empty while no request is late or dropped.
    RequestCounts m_lastSample;
};

Run::Run(const Scenario& scenario, const ReplayFleet& fleet, const Schedule& schedule, Period period)
    : m_scenario(scenario),
      m_fleet(fleet),
      m_serverScaling(scalingOf(scenario, fleet, PoolRole::Servers)),
      m_gatewayScaling(scalingOf(scenario, fleet, PoolRole::Gateways)),
      m_playback(scenario, schedule, period),
      // A camera stays with one machine, so cameras load the machines as evenly as taking turns does.
      m_pipeline(fleet,
                 scenario.traffic.pattern.shape == Shape::Cameras ? Balancing::RoundRobin : scenario.traffic.balancing,
                 scenario.target.latency),
      m_servers(startingGroup(scenario, m_serverScaling, schedule.usualRateAt(period.from))),
      m_gateways(startingGroup(scenario, m_gatewayScaling, schedule.usualRateAt(period.from))),
      m_serverMeter(m_serverScaling, period.from, schedule.usualRateAt(period.from)),
      m_gatewayMeter(m_gatewayScaling, period.from, schedule.usualRateAt(period.from)),
      m_timeline{period, sampleInterval(period.length())},
      m_now(period.from),
      m_nextSync(period.from + Autoscaler::syncPeriod) {
    for (const Incident& incident : scenario.replay.incidents) {
        if (const Seconds at = schedule.timeOf(incident); at >= period.from && at < period.to) {
            auto& played = m_timeline.incidents;
            played.insert(std::ranges::upper_bound(played, at, {}, &PlayedIncident::at), {incident, at});
        }
    }
    resize(0);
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
        resize(0);
        strikeIncidents();
        if (m_now >= m_nextSample) {
            closeSample();
            openSample();
        }
        const auto hundredths = static_cast<int>(100 * (m_now - period.from) / period.length());
        if (control.progress && hundredths > std::exchange(hundredthsTold, hundredths))
            control.progress(hundredths / 100.0);
    }
    m_pipeline.drain();
    blameMisses({});
    closeSample();
    m_timeline.counts = m_pipeline.counts();
    if (m_allLatencies.count() > 0)
        m_timeline.latency = m_allLatencies.quantile(m_scenario.target.percentile);
    m_timeline.longestStay = m_pipeline.longestStay();
    m_timeline.serverUsage = m_servers.usage();
    m_timeline.gatewayUsage = m_gateways.usage();
    return std::move(m_timeline);
}

Seconds Run::nextStop() const {
    Seconds stop = std::min({m_nextSync, m_nextSample, m_timeline.period.to});
    stop = std::min({stop, m_servers.nextReadyTime().value_or(stop), m_gateways.nextReadyTime().value_or(stop)});
    return m_nextIncident < m_timeline.incidents.size() ? std::min(stop, m_timeline.incidents[m_nextIncident].at)
                                                        : stop;
}

void Run::playUntil(Seconds until, const std::stop_token& stop) {
    ReplaySample& sample = m_timeline.samples.back();
    sample.capacity = std::min(sample.capacity, capacity());
    sample.servers = std::min(sample.servers, m_servers.ready());
    sample.gateways = std::min(sample.gateways, m_gateways.ready());
    sample.starting = std::max(sample.starting, m_servers.starting());
    m_servers.rent(until - m_now, m_pipeline.draining());
    m_gateways.rent(until - m_now, 0);

    // Reading the backlog visits every machine, so it is read once for about this many requests.
    const std::size_t between = std::max(64, 16 * m_servers.ready());
    for (auto times = m_playback.next(until, between); !times.empty() && !stop.stop_requested();
         times = m_playback.next(until, between)) {
        m_pipeline.offer(times);
        // The last one has only just arrived, and has not had its chance to start.
        noteBacklog({times.back()}, std::max<std::uint64_t>(m_pipeline.backlog(), 1) - 1);
    }
    if (stop.stop_requested())
        throw Cancelled{};
    m_pipeline.runUntil(until);
    noteBacklog(until, m_pipeline.backlog());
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
    const RequestCounts last = std::exchange(m_lastBlamed, m_pipeline.counts());
    const std::uint64_t missed = m_lastBlamed.missed() - last.missed();
    if (missed == 0) {
        m_blamed.reset();
        return;
    }
    if (!m_blamed || static_cast<double>(m_lastBlamed.requests - last.requests) > capacity() * elapsed)
        m_blamed = capacity() < m_fleet.serverThroughput() * m_servers.ready() ? PoolRole::Gateways : PoolRole::Servers;
    if (m_blamed == PoolRole::Gateways)
        m_timeline.missedAtGateways += missed;
}

void Run::strikeIncidents() {
    auto& incidents = m_timeline.incidents;
    for (; m_nextIncident < incidents.size() && incidents[m_nextIncident].at <= m_now; ++m_nextIncident) {
        PlayedIncident& played = incidents[m_nextIncident];
        if (played.incident.kind == IncidentKind::MachineLost) {
            played.lostServers = m_servers.lose(played.incident.machines, m_now);
        } else if (played.incident.kind == IncidentKind::SpotReclaimed) {
            const double share = spotShareOf(m_scenario);
            played.lostServers = m_servers.lose(spotAllowance(m_servers.ready(), share), m_now);
            played.lostGateways = m_gateways.lose(spotAllowance(m_gateways.ready(), share), m_now);
        }
        resize(played.lostServers);
    }
}

void Run::scale() {
    m_nextSync += Autoscaler::syncPeriod;
    // Neither Triton's counters nor CPU use can show the requests that still wait to be preprocessed.
    const ScalingMeter::Reading reading{m_now, static_cast<double>(m_pipeline.reachedServers()),
                                        static_cast<double>(m_pipeline.counts().served), m_pipeline.totalQueueTime()};
    m_servers.scale(m_now, m_serverMeter.ratio(reading, m_servers.ready()));
    if (m_fleet.gateways.planned > 0)
        m_gateways.scale(m_now, m_gatewayMeter.ratio(reading, m_gateways.ready()));
}

void Run::resize(int lostServers) {
    m_servers.admitStarted(m_now);
    m_gateways.admitStarted(m_now);
    m_pipeline.resize(m_servers.ready(), m_gateways.ready(), lostServers, m_now);
}

void Run::openSample() {
    m_timeline.samples.push_back({m_now, {}, capacity(), m_servers.ready(), m_gateways.ready()});
    m_nextSample = m_now + m_timeline.interval;
    // A sliver at the end would have too few requests for a rate, so it joins this sample.
    if (m_timeline.period.to - m_nextSample < m_timeline.interval / 2)
        m_nextSample = m_timeline.period.to;
}

void Run::closeSample() {
    const RequestCounts last = std::exchange(m_lastSample, m_pipeline.counts());
    ReplaySample& sample = m_timeline.samples.back();
    sample.traffic = static_cast<double>(m_lastSample.requests - last.requests) / (m_now - sample.time);
    sample.dropped = m_lastSample.dropped - last.dropped;
    if (Histogram& latencies = m_pipeline.latencies(); latencies.count() > 0) {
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

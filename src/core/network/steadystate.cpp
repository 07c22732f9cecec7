#include "core/network/steadystate.h"

#include "core/cancelled.h"
#include "core/network/network.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace inferplan {
namespace {

/// A run is cut into sections, whose spread gives the interval of its figures.
constexpr int maxSections = 8;

struct Figures {
    double quantile = 0;
    double mean = 0;
    double lateShare = 0;
};

/// Deviations are taken from the whole run's figure, not from the sections' own mean: short sections understate a
/// high percentile, and this way their bias widens the interval.
double halfWidth(const std::vector<Figures>& sections, const Figures& whole, double Figures::* figure) {
    constexpr double student95 = 2.365; // This holds for eight sections.
    const auto count = static_cast<double>(sections.size());
    double squares = 0;
    for (const Figures& section : sections)
        squares += std::pow(section.*figure - whole.*figure, 2);
    return count < 2 ? 0 : student95 * std::sqrt(squares / (count * (count - 1)));
}

double stationLoad(const QueueSystem& system, const Station& station) {
    return system.rate * system.share / (system.path.throughputAt(station) * system.machines[station.pool]);
}

class SteadyRun {
public:
    SteadyRun(const QueueSystem& system, const RunPlan& plan, const std::stop_token& stop)
        : m_system(system),
          m_plan(plan),
          m_stop(stop),
          m_stream(system.pattern, system.rate, 0, {system.share, system.balancing != Balancing::Random}),
          m_network(system.path, system.balancing, plan.target),
          m_times(std::max(256, 16 * std::ranges::max(system.machines))) {
        for (PoolId pool = 0; pool < system.machines.size(); ++pool)
            m_network.resize(pool, system.machines[pool]);
    }

    /// A section covers whole cycles of a repeating pattern, or it would weigh one phase more than another.
    QueueResult play() {
        constexpr double longestSection = 16e6;
        const auto requests = static_cast<double>(m_plan.requests);
        const double perCycle = requestsPerCycle(m_system.pattern, m_system.rate) * m_system.share;
        const double perSection =
            std::min(longestSection, perCycle * std::max(1.0, std::round(requests / maxSections / perCycle)));
        const int sections = std::clamp(static_cast<int>(std::lround(requests / perSection)), 1, maxSections);
        const Seconds section = perSection / (m_system.rate * m_system.share);
        // Twice the late requests that the percentile allows, and then some, are hardly ever chance.
        if (m_plan.mayGiveUp)
            m_maxLate = 2 * (1 - m_plan.percentile) * perSection * sections + 30;

        // A cycle that is too long for a warm-up starts from an empty queue in any case.
        const bool warmsUp = sections > maxSections / 2;
        Seconds start;
        if (warmsUp && playUntil(section))
            start = discardWarmUp();
        for (int index = 1; index <= sections || m_whole.count() == 0; ++index) {
            const bool goesOn = playUntil(start + section * index);
            if ((index >= sections && !warmsUp) || (index > sections && m_network.latencies().count() == 0))
                m_network.drain();
            endSection();
            if (!goesOn)
                return result(m_now - start, false);
        }
        return result(m_now - start, true);
    }

private:
    /// Returns false when the run has given up.
    bool playUntil(Seconds until) {
        // The first arrival of the next cycle must not slip into this section through rounding.
        const double end = until.value * (1 - 1e-12);
        while (static_cast<double>(m_network.counts().late - m_warmUp.late) <= m_maxLate) {
            if (m_stop.stop_requested())
                throw Cancelled{};
            if (m_ahead.empty()) {
                m_stream.fill(m_times);
                m_ahead = m_times;
            }
            const std::span due(m_ahead.begin(), std::ranges::lower_bound(m_ahead, end));
            if (due.empty()) {
                m_now = {end};
                m_network.runUntil(m_now);
                return true;
            }
            m_network.offer(due);
            m_now = {due.back()};
            m_ahead = m_ahead.subspan(due.size());
        }
        return false;
    }

    Seconds discardWarmUp() {
        m_warmUp = m_network.counts();
        m_lateBeforeSection = m_warmUp.late;
        m_network.batches() = {};
        m_network.latencies().clear();
        return m_now;
    }

    Figures figuresOf(const Histogram& latencies, std::uint64_t lateBefore) const {
        const auto late = static_cast<double>(m_network.counts().late - lateBefore);
        return {latencies.quantile(m_plan.percentile).value, latencies.mean().value, late / latencies.count()};
    }

    void endSection() {
        Histogram& section = m_network.latencies();
        if (section.count() == 0)
            return;
        m_sections.push_back(figuresOf(section, std::exchange(m_lateBeforeSection, m_network.counts().late)));
        m_whole.merge(section);
        section.clear();
    }

    QueueResult result(Seconds length, bool isComplete) {
        constexpr double widestResolvedError = 0.1;
        const BatchCounts& batches = m_network.batches();
        const auto batchCount = static_cast<double>(std::reduce(batches.bySize.begin(), batches.bySize.end()));
        const auto dropped = static_cast<double>(m_network.counts().dropped - m_warmUp.dropped);
        const int workers = m_system.path.batcher().workers * m_system.machines[m_system.path.stations.back().pool];
        QueueResult result{.method = Method::Simulation,
                           .busy = std::min(1.0, batches.busySeconds / (length.value * workers)),
                           .dropShare = dropped / (m_whole.count() + dropped),
                           .latency = m_whole.distribution(),
                           .requests = static_cast<std::uint64_t>(m_whole.count() + dropped)};
        for (const std::uint64_t count : batches.bySize) {
            result.batchShares.push_back(static_cast<double>(count) / batchCount);
            result.meanBatch += result.batchShares.back() * static_cast<double>(result.batchShares.size());
        }
        const Figures whole = figuresOf(m_whole, m_warmUp.late);
        result.lateShare = whole.lateShare;
        if (isComplete) {
            result.relativeError = halfWidth(m_sections, whole, &Figures::quantile) / whole.quantile;
            result.meanRelativeError = halfWidth(m_sections, whole, &Figures::mean) / whole.mean;
            result.lateShareError = halfWidth(m_sections, whole, &Figures::lateShare);
        }
        result.gaveUp = !isComplete;
        result.resolved = isComplete && result.relativeError <= widestResolvedError &&
                          m_plan.requests >= shortRunLength(m_system, m_plan.percentile);
        return result;
    }

    const QueueSystem& m_system;
    const RunPlan& m_plan;
    const std::stop_token& m_stop;
    ArrivalStream m_stream;
    Network m_network;
    std::vector<double> m_times;
    std::span<const double> m_ahead; ///< The times that have been drawn and not yet offered.
    Seconds m_now;
    double m_maxLate = std::numeric_limits<double>::max();
    std::uint64_t m_lateBeforeSection = 0;
    RequestCounts m_warmUp;
    Histogram m_whole;
    std::vector<Figures> m_sections;
};

QueueResult overwhelmed(const QueueSpec& spec) {
    QueueResult result;
    result.meanBatch = spec.maxBatch;
    result.busy = 1;
    result.batchShares.resize(spec.maxBatch);
    result.batchShares.back() = 1;
    return result;
}

} // namespace

double QueueSystem::load() const {
    double highest = 0;
    for (const Station& station : path.stations)
        highest = std::max(highest, stationLoad(*this, station));
    return highest;
}

bool QueueSystem::settles() const {
    return std::ranges::all_of(path.stations, [this](const Station& station) {
        const auto* batcher = std::get_if<QueueSpec>(&station.server);
        return stationLoad(*this, station) < 1 || (batcher != nullptr && batcher->queueLimit);
    });
}

std::uint64_t shortRunLength(const QueueSystem& system, double percentile) {
    const QueueSpec& batcher = system.path.batcher();
    const double servers = system.machines[system.path.stations.back().pool];
    // Many workers take a while to fill, and batches to grow to their size, however light the load.
    const double inFlight =
        std::min(system.rate * system.share * (batcher.curve.time(batcher.maxBatch) + batcher.maxDelay),
                 servers * batcher.maxBatch * batcher.workers);
    // A queue forgets its past in about 1 / (1 - load)^2 requests.
    const double memory = 1 / std::pow(std::max(std::abs(1 - system.load()), 1e-3), 2);
    return static_cast<std::uint64_t>(
        std::max({40 / (1 - percentile), 40 * memory * std::sqrt(servers), 16 * inFlight, 256 * servers, 4000.0}));
}

QueueResult simulate(const QueueSystem& system, const RunPlan& plan, const std::stop_token& stop) {
    return system.settles() ? SteadyRun(system, plan, stop).play() : overwhelmed(system.path.batcher());
}

} // namespace inferplan

#include "core/queueing/unbatched.h"

#include "core/queueing/bandchain.h"
#include "core/queueing/poisson.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace inferplan {
namespace {

/// Crommelin's chain: one service time later, whoever was being served has left, so up to `workers` more have started.
std::vector<double> waitingShares(const PoissonTerms& arrivals, std::size_t workers, std::size_t states,
                                  std::size_t up) {
    BandChain chain(states, std::min(workers, states), up);
    for (std::size_t waiting = 0; waiting < states; ++waiting) {
        for (std::size_t count = arrivals.first; count < arrivals.end(); ++count) {
            const std::size_t next = std::max(waiting + count, workers) - workers;
            chain.chance(waiting, std::min(next, states - 1)) += arrivals.terms[count - arrivals.first];
        }
    }
    return std::move(chain).solve();
}

/// Franx (2001), in service times: a request waits at most `wait` if fewer than k x workers are ahead of it among
/// those that were waiting k - wait before it came and those that arrived since, where k = floor(wait) + 1.
class WaitLaw {
public:
    WaitLaw(const std::vector<double>& shares, std::size_t workers, double offered)
        : m_atMost(shares.size()), m_workers(workers), m_offered(offered) {
        std::partial_sum(shares.begin(), shares.end(), m_atMost.begin());
    }

    double shareWithin(double wait) {
        const double rounds = std::floor(wait) + 1;
        const std::size_t places = static_cast<std::size_t>(rounds) * m_workers;
        m_arrivals.setMean(m_offered * (rounds - wait));
        double share = 0;
        for (std::size_t count = m_arrivals.first; count < std::min(places, m_arrivals.end()); ++count)
            share +=
                m_arrivals.terms[count - m_arrivals.first] * m_atMost[std::min(places - count, m_atMost.size()) - 1];
        return share;
    }

private:
    std::vector<double> m_atMost;
    std::size_t m_workers;
    double m_offered;
    PoissonTerms m_arrivals;
};

} // namespace

std::optional<QueueResult> solveUnbatched(Seconds time, int workers, PerSecond rate, double maxWork) {
    const double offered = rate * time;
    const double decay = backlogDecay(offered / workers);
    const double states = std::ceil(negligibleTail / decay) + 1;
    PoissonTerms arrivals;
    arrivals.setMean(offered);
    const double up = std::clamp(static_cast<double>(arrivals.end()) - workers, 0.0, states);
    if (states * up * std::min<double>(workers, states) > maxWork || states > 1e5)
        return std::nullopt;
    const std::vector<double> shares =
        waitingShares(arrivals, workers, static_cast<std::size_t>(states), static_cast<std::size_t>(up));

    // Steps over which the tail falls by a fifth, and finer at first, where the lower percentiles lie.
    WaitLaw law(shares, workers, offered);
    const double tailScale = 1 / (decay * workers);
    std::vector<Distribution::Knot> knots{{time, 0}};
    for (double wait = 0; knots.back().share < 1 - 1e-6; wait += tailScale * (wait < 2 * tailScale ? 0.1 : 0.2))
        knots.push_back({time * (1 + wait), std::clamp(law.shareWithin(wait), knots.back().share, 1.0)});
    knots.back().share = 1;

    double meanWaiting = 0;
    for (std::size_t waiting = 1; waiting < shares.size(); ++waiting)
        meanWaiting += static_cast<double>(waiting) * shares[waiting];
    return QueueResult{.method = Method::Exact,
                       .meanBatch = 1,
                       .busy = offered / workers,
                       .batchShares = {1},
                       .latency = Distribution(std::move(knots), time + meanWaiting / rate)};
}

} // namespace inferplan

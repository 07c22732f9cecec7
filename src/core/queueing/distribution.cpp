#include "core/queueing/distribution.h"

#include <algorithm>

namespace inferplan {
namespace {

using Knot = Distribution::Knot;

struct Atom {
    Seconds time;
    double mass = 0;
    double shareAfter = 0;
};

/// A few point masses that keep the mean, finer towards the tail. The error that they cause is second order.
std::vector<Atom> atomsOf(const Distribution& distribution) {
    const std::vector<Knot>& knots = distribution.knots();
    std::vector<Atom> atoms;
    Seconds moment;
    double first = 0;
    for (std::size_t index = 1; index < knots.size(); ++index) {
        const Knot& from = knots[index - 1];
        const Knot& to = knots[index];
        moment += (from.time + to.time) * ((to.share - from.share) / 2);
        const double mass = to.share - first;
        const bool large = mass > std::clamp(0.35 * (1 - first), 1e-5, 0.1);
        if (large || (index + 1 == knots.size() && mass > 0)) {
            atoms.push_back({moment / mass, mass, to.share});
            moment = {};
            first = to.share;
        }
    }
    return atoms;
}

double slopeBetween(const Knot& from, const Knot& to) {
    return to.time > from.time ? (to.share - from.share) / (to.time - from.time).value : 0;
}

/// Adds `atom.mass` times the distribution, shifted by the atom, to the shares of `sum`.
void addShifted(std::vector<Knot>& sum, const std::vector<Knot>& knots, const std::vector<double>& slopes,
                const Atom& atom) {
    auto point = std::ranges::lower_bound(sum, knots.front().time + atom.time, {}, &Knot::time);
    for (std::size_t index = 0; index < slopes.size(); ++index) {
        const Seconds from = knots[index].time + atom.time;
        for (const Seconds to = knots[index + 1].time + atom.time; point != sum.end() && point->time < to; ++point)
            point->share += atom.mass * (knots[index].share + slopes[index] * (point->time - from).value);
        if (point == sum.end())
            return;
    }
    for (; point != sum.end(); ++point)
        point->share += atom.mass;
}

Seconds spreadOf(const Distribution& distribution) {
    return distribution.quantile(0.99) - distribution.knots().front().time;
}

} // namespace

Distribution::Distribution(std::vector<Knot> knots, Seconds mean) : m_knots(std::move(knots)), m_mean(mean) {}

Seconds Distribution::quantile(double share) const {
    const auto to = std::ranges::lower_bound(m_knots, share, {}, &Knot::share);
    if (to == m_knots.begin())
        return to->time;
    if (to == m_knots.end())
        return m_knots.back().time;
    const auto from = to - 1;
    return from->time + (to->time - from->time) * ((share - from->share) / (to->share - from->share));
}

double Distribution::shareWithin(Seconds time) const {
    const auto to = std::ranges::upper_bound(m_knots, time, {}, &Knot::time);
    if (to == m_knots.begin())
        return 0;
    const auto from = to - 1;
    return to == m_knots.end() ? 1 : from->share + slopeBetween(*from, *to) * (time - from->time).value;
}

Distribution Distribution::shifted(Seconds offset) const {
    Distribution moved = *this;
    moved.m_mean += offset;
    for (Knot& knot : moved.m_knots)
        knot.time += offset;
    return moved;
}

Distribution sumOf(const Distribution& a, const Distribution& b) {
    const bool firstIsWider = spreadOf(a) > spreadOf(b);
    const Distribution& wide = firstIsWider ? a : b;
    const Distribution& narrow = firstIsWider ? b : a;
    const std::vector<Atom> atoms = atomsOf(narrow);

    // Sums of equal quantiles span the whole range, and are dense wherever either part has detail.
    std::vector<Knot> sum;
    sum.reserve(wide.knots().size() + atoms.size());
    for (const Knot& knot : wide.knots())
        sum.push_back({knot.time + narrow.quantile(knot.share), 0});
    for (const Atom& atom : atoms)
        sum.push_back({atom.time + wide.quantile(atom.shareAfter), 0});
    std::ranges::inplace_merge(sum, sum.end() - std::ssize(atoms), {}, &Knot::time);

    std::vector<double> slopes(wide.knots().size() - 1);
    std::transform(wide.knots().begin(), wide.knots().end() - 1, wide.knots().begin() + 1, slopes.begin(),
                   slopeBetween);
    for (const Atom& atom : atoms)
        addShifted(sum, wide.knots(), slopes, atom);
    for (Knot& knot : sum)
        knot.share = std::min(knot.share, 1.0);
    sum.front().share = 0;
    sum.back().share = 1;
    return {std::move(sum), a.mean() + b.mean()};
}

} // namespace inferplan

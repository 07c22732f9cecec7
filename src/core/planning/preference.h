#pragma once

#include "core/planning/sidesearch.h"

namespace inferplan {

/// Where proven fleets are preferred, the simpler of two wins unless it costs more than this many times the other.
constexpr double simplicityAllowance = 1.1;

/// A fleet on hardware that was measured wins unless it costs more than this many times the best of the others, since
/// an estimate is outside its range about one time in five.
constexpr double measuredAllowance = 1.25;

/// Fewer kinds of machine are simpler, and then fewer machines. The lower value is the simpler.
[[nodiscard]] std::pair<std::size_t, int> complexityOf(std::span<const Pool> pools);

/// The search of one side under the scenario's preference. For a proven fleet it chooses the machine types at the slow
/// end of their batch times, and then sizes those at the likely times.
class PreferredSearch {
public:
    PreferredSearch(const Job& job, const Scenario& scenario, Side side, const SideChoice& choice);

    /// Returns nothing when the target cannot be met.
    [[nodiscard]] std::optional<DollarsPerHour> price(const Job& job) const;
    /// Returns the preferred fleet or else the nearest, as FleetSearch::confirmed() does.
    [[nodiscard]] std::optional<Option> confirmed(const Job& job) const;

    [[nodiscard]] const std::vector<Layout>& layouts() const { return m_likely.layouts; }

private:
    /// Returns nothing when the cheapest is wanted, or when no fleet meets the target at the slow end.
    [[nodiscard]] std::optional<SideSearch> provenPart(const Job& job) const;

    SideSearch m_likely;
    std::optional<SideSearch> m_slow;
    std::vector<Layout> m_slowMeasured; ///< These are the slow layouts whose batch times were measured.
};

} // namespace inferplan

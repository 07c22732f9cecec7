#include "core/replay/autoscaledbill.h"
#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"
#include "present/traffic/replaytext.h"

namespace inferplan {
namespace {

/// "g4dn.xlarge: 6 committed, up to 2 spot and up to 4 on demand".
std::string tierMixText(const Pool& tier, const Mix& mix, bool varies) {
    const auto part = [varies](int max) { return varies ? phrase("up to {}", max) : formatWhole(max); };
    std::vector<std::string> parts;
    if (mix.committed > 0)
        parts.push_back(phrase("{} committed", mix.committed));
    if (mix.maxSpot > 0)
        parts.push_back(phrase("{} spot", part(mix.maxSpot)));
    if (mix.maxOnDemand > 0)
        parts.push_back(phrase("{} on demand", part(mix.maxOnDemand)));
    return phrase("{}: {}", tier.instance().name, listed(parts));
}

Table waysToBuy(const Scenario& scenario, const Replay& played, const Purchase& purchase) {
    Table table{{{phrase("Way to buy")}, {phrase("A month"), true}}};
    std::optional<Dollars> last;
    const auto addIfCheaper = [&](std::string name, Dollars cost) {
        if (last && cost >= *last * (1 - 1e-9))
            return;
        table.rows.push_back({std::move(name), formatMoney(overAMonth(cost, played), scenario.currency)});
        last = cost;
    };
    // An autoscaler may never reach the planned fleet.
    addIfCheaper(scenario.replay.autoscaler.enabled ? phrase("On demand, fixed at its largest")
                                                    : phrase("On demand, fixed at the peak"),
                 purchase.fixedAtPeak);
    addIfCheaper(phrase("On demand, scaled"), purchase.onDemand);
    addIfCheaper(commitmentOf(scenario) == Pricing::OneYear ? phrase("With a 1-year commitment")
                                                            : phrase("With a 3-year commitment"),
                 purchase.withoutSpot.cost());
    addIfCheaper(phrase("With up to {} spot", formatShare(spotShareOf(scenario))), purchase.cheapest.cost());
    table.emphasisedRow = table.rows.size() - 1;
    return table;
}

std::string spotLossSentence(const Scenario& scenario, const SpotLoss& loss) {
    const std::string startUp = formatTime(scenario.replay.startUp);
    if (loss.capacity <= PerSecond{}) {
        return phrase("If the spot machines are reclaimed at the peak, the service stops for {} and drops {} requests.",
                      startUp, formatLarge(loss.shortfall));
    }
    const std::string left = phrase("If the spot machines are reclaimed at the peak, what is left can serve {} against "
                                    "traffic of {}",
                                    formatRate(loss.capacity), formatRate(loss.traffic));
    if (!loss.latency) {
        return phrase("{}, and falls {} requests behind in the {} until replacements serve.", left,
                      formatLarge(loss.shortfall), startUp);
    }
    const std::string latency =
        phrase("{} is {}", formatPercentile(scenario.target.percentile), formatTime(*loss.latency));
    return *loss.latency <= scenario.target.latency
               ? phrase("{}, and {}: within the target.", left, latency)
               : phrase("{}, but {} for the {} until replacements serve: over the target.", left, latency, startUp);
}

} // namespace

std::string fleetMixText(const Option& option, const Timeline& timeline, const FleetMix& mix) {
    std::vector<std::string> parts(option.pools.size());
    for (PoolId pool = 0; pool < parts.size(); ++pool)
        parts[pool] = tierMixText(option.pools[pool], mix.pools[pool], timeline.usage[pool].size() > 1);
    return joined(parts, "; ");
}

Section replayPurchase(const Scenario& scenario, const Option& option, const Replay& played) {
    Section section{phrase("The cheapest way to buy it")};
    auto& blocks = section.blocks;
    if (!played.purchase) {
        blocks.emplace_back(Paragraph{phrase("The best mix of committed, on-demand and spot machines for an "
                                             "autoscaled fleet needs the whole replay, and only a part was played.")});
        return section;
    }
    const Purchase& purchase = *played.purchase;
    if (!played.meetsTarget)
        blocks.emplace_back(Paragraph{phrase("These prices buy a fleet that misses the target in this replay.")});
    blocks.emplace_back(waysToBuy(scenario, played, purchase));
    blocks.emplace_back(
        Paragraph{phrase("The cheapest mix is {}.", fleetMixText(option, played.timeline, purchase.cheapest))});
    if (purchase.spotLoss) {
        blocks.emplace_back(Paragraph{
            joined({spotLossSentence(scenario, *purchase.spotLoss),
                    phrase("Without spot, buy {}.", fleetMixText(option, played.timeline, purchase.withoutSpot))},
                   " ")});
    }
    const bool unusual = !played.timeline.incidents.empty() || played.wholeDuration < hours(24);
    blocks.emplace_back(Paragraph{
        joined({phrase("A month repeats the replay."), purchase.spotLoss ? phrase("Spot prices change often.") : "",
                unusual && scenario.replay.autoscaler.enabled
                    ? phrase("Before you commit, replay a whole ordinary day or week with no events.")
                    : ""},
               " "),
        Paragraph::Style::Note});
    return section;
}

} // namespace inferplan

#include "core/planning/investment.h"

#include <algorithm>

namespace inferplan {

std::optional<Investment> investmentIn(const Option& option) {
    Investment investment;
    for (const Pool& pool : option.pools) {
        std::optional<Ownership> server = pool.instance().ownership;
        if (!server)
            return std::nullopt;
        investment.purchase += server->purchase * pool.count;
        server->purchase = {};
        investment.runningPerMonth += hourlyCost(*server) * billingMonth * pool.count;
    }
    investment.life = option.servers().instance().ownership->life;
    return investment.purchase > Dollars{} ? std::optional(investment) : std::nullopt;
}

int alreadyOwned(const Comparison& comparison, const Pool& pool) {
    if (!comparison.today || !pool.instance().ownership)
        return 0;
    const std::vector<Pool>& pools = comparison.today->option.pools;
    const auto same =
        std::ranges::find(pools, pool.offer.instance, [](const Pool& each) { return each.offer.instance; });
    return same == pools.end() ? 0 : std::min(pool.count, same->count);
}

Dollars purchaseStillNeeded(const Comparison& comparison) {
    Dollars total;
    if (!comparison.recommended)
        return total;
    for (const Pool& pool : comparison.side(*comparison.recommended)->option.pools) {
        if (const std::optional<Ownership>& server = pool.instance().ownership)
            total += server->purchase * (pool.count - alreadyOwned(comparison, pool));
    }
    return total;
}

bool isBestToKeepToday(const Comparison& comparison) {
    if (!comparison.today || !comparison.recommended || !comparison.today->option.meetsTarget())
        return false;
    const std::optional<Investment> owned = investmentIn(comparison.today->option);
    const Option& planned = comparison.side(*comparison.recommended)->option;
    const bool isPartOfToday = investmentIn(planned) && purchaseStillNeeded(comparison) == Dollars{};
    return owned && (isPartOfToday || owned->runningPerMonth <= monthlyBill(comparison).value());
}

std::optional<Payback> paybackOf(const Option& owned, Dollars rentPerMonth) {
    const std::optional<Investment> investment = investmentIn(owned);
    if (!investment)
        return std::nullopt;
    const Dollars gain = rentPerMonth - investment->runningPerMonth;
    return Payback{*investment, rentPerMonth,
                   gain > Dollars{} ? std::optional(investment->purchase / gain) : std::nullopt};
}

std::optional<Payback> paybackOf(const Comparison& comparison) {
    if (!comparison.today || !comparison.recommended)
        return std::nullopt;
    const Option& today = comparison.today->option;
    const Option& planned = comparison.side(*comparison.recommended)->option;
    const bool ownsToday = today.servers().instance().ownership.has_value();
    if (ownsToday == planned.servers().instance().ownership.has_value())
        return std::nullopt;
    std::optional<Payback> payback =
        ownsToday ? paybackOf(today, monthlyBill(comparison).value()) : paybackOf(planned, today.cost.perMonth);
    if (payback)
        payback->ownsToday = ownsToday;
    return payback;
}

} // namespace inferplan

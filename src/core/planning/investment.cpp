#include "core/planning/investment.h"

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
    return investment.purchase > Dollars{} ? std::optional(investment) : std::nullopt;
}

std::optional<Payback> paybackOf(const Comparison& comparison) {
    if (!comparison.today || !comparison.recommended)
        return std::nullopt;
    const Option& today = comparison.today->option;
    const Option& planned = comparison.side(*comparison.recommended)->option;
    const bool ownsToday = today.servers().instance().ownership.has_value();
    const std::optional<Investment> investment = investmentIn(ownsToday ? today : planned);
    if (!investment || ownsToday == planned.servers().instance().ownership.has_value())
        return std::nullopt;
    const Dollars rent = ownsToday ? monthlyBill(comparison).value() : today.cost.perMonth;
    const Dollars gain = rent - investment->runningPerMonth;
    return Payback{*investment, rent, gain > Dollars{} ? std::optional(investment->purchase / gain) : std::nullopt,
                   ownsToday};
}

} // namespace inferplan

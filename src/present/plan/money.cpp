#include "present/plan/money.h"

#include "core/planning/findings.h"
#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"

#include <cmath>

namespace inferplan {
namespace {

template <class Amount, class Format>
std::string signedChange(Amount now, Amount before, const Format& format) {
    if (format(now) == format(before))
        return phrase("unchanged");
    return now > before ? "+" + format(now - before) : "−" + format(before - now);
}

} // namespace

std::string costText(const Scenario& scenario, const SidePlan& plan, Dollars amount) {
    return isGuess(plan) ? formatRoughMoney(amount, scenario.currency) : formatMoney(amount, scenario.currency);
}

std::string savingText(const Scenario& scenario, const Comparison& comparison) {
    const std::optional<Dollars> saving = monthlySaving(comparison);
    if (!saving)
        return {};
    // Prices this close would swap with the next price list.
    constexpr double sameCost = 0.02;
    const Dollars size{std::abs(saving->value)};
    if (size <= comparison.today->option.cost.perMonth * sameCost)
        return phrase("about the same as today");
    const std::string amount = costText(scenario, *leadingPlan(comparison), size);
    return *saving > Dollars{} ? phrase("{} less than today", amount) : phrase("{} more than today", amount);
}

std::string paybackText(const Scenario& scenario, const Payback& payback) {
    const std::string purchase = formatMoney(payback.investment.purchase, scenario.currency);
    const std::string running = formatMoney(payback.investment.runningPerMonth, scenario.currency);
    if (!payback.months) {
        return phrase("Owning takes {} up front and never pays it back, since the {} a month to run exceeds the rent.",
                      purchase, running);
    }
    const std::string months = formatCount(std::ceil(*payback.months), phrase("month"));
    return *payback.months > payback.investment.life / billingMonth
               ? phrase("Owning takes {} up front and {} a month to run, and pays back in {}, after the servers are "
                        "written off.",
                        purchase, running, months)
               : phrase("Owning takes {} up front and {} a month to run, and pays back in {}.", purchase, running,
                        months);
}

std::string baselineText(const Scenario& scenario, const Comparison& comparison, const Comparison& baseline) {
    if (!comparison.recommended || !baseline.recommended) {
        return baseline.recommended
                   ? phrase("The baseline met the target with {}.", fleetName(leadingPlan(baseline)->option))
                   : phrase("No fleet met the target in the baseline.");
    }
    const Option& now = leadingPlan(comparison)->option;
    const Option& before = leadingPlan(baseline)->option;
    const auto money = [&scenario](Dollars amount) { return formatMoney(amount, scenario.currency); };
    std::vector<std::string> changes{
        phrase("monthly cost {}", signedChange(*monthlyBill(comparison), *monthlyBill(baseline), money))};
    if (now.latency && before.latency)
        changes.push_back(
            phrase("latency {}", signedChange(now.latency->atTarget, before.latency->atTarget, formatTime)));
    return phrase("Against the baseline, {}: {}.", fleetName(before), joined(changes, ", "));
}

} // namespace inferplan

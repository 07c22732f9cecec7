#include "core/scenario/currencyedits.h"

#include "core/text/strings.h"

#include <algorithm>
#include <cmath>

namespace inferplan {

std::optional<std::string> currencyCodeIn(std::string_view text) {
    if (text.size() != 3 || !std::ranges::all_of(text, isAsciiLetter))
        return std::nullopt;
    std::string code = asciiLower(text);
    std::ranges::transform(code, code.begin(), [](char letter) { return static_cast<char>(letter - 'a' + 'A'); });
    return code;
}

void setCurrency(Scenario& scenario, Currency currency) {
    if (auto& budget = scenario.goal.budgetPerMonth; budget && currency.code != scenario.currency.code) {
        const double cents = std::round(currency.fromDollars(scenario.currency.toDollars(*budget)) * 100);
        budget = std::clamp(cents / 100, 0.01, limits::maxBudget);
    }
    scenario.currency = std::move(currency);
}

} // namespace inferplan

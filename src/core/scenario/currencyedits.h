#pragma once

#include "core/scenario/scenario.h"

namespace inferplan {

/// Returns a currency's code in upper case, or nothing unless it has three letters.
[[nodiscard]] std::optional<std::string> currencyCodeIn(std::string_view text);

/// A budget is converted into another currency, and stays as it was typed when only the rate changes.
void setCurrency(Scenario& scenario, Currency currency);

} // namespace inferplan

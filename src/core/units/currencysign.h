#pragma once

#include "core/units/currency.h"

#include <string_view>
#include <utility>

namespace inferplan {

[[nodiscard]] inline bool isDollar(const Currency& currency) {
    return currency.code == Currency{}.code;
}

/// Returns what stands before an amount. That is the code, and a space that never breaks, where there is no sign.
[[nodiscard]] inline std::string currencySign(const Currency& currency) {
    constexpr std::pair<std::string_view, std::string_view> signs[] = {
        {"USD", "$"}, {"EUR", "€"}, {"GBP", "£"}, {"JPY", "¥"}, {"INR", "₹"}};
    for (const auto& [code, sign] : signs) {
        if (code == currency.code)
            return std::string(sign);
    }
    return currency.code + "\u00a0";
}

} // namespace inferplan

#pragma once

#include "core/units/units.h"

#include <string>

namespace inferplan {

/// The money that people read and type. Prices are kept in dollars, and are converted only at the edges.
struct Currency {
    std::string code = "USD"; ///< As in ISO 4217.
    double perDollar = 1;     ///< The user's own exchange rate.

    [[nodiscard]] double fromDollars(Dollars amount) const { return amount.value * perDollar; }
    [[nodiscard]] Dollars toDollars(double amount) const { return {amount / perDollar}; }

    bool operator==(const Currency&) const = default;
};

} // namespace inferplan

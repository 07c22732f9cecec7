#pragma once

#include "core/units/units.h"

namespace inferplan {

constexpr Seconds billingYear = billingMonth * 12;

/// What a server costs to buy and to run.
struct Ownership {
    Dollars purchase;
    Seconds life = billingYear;
    Watts power; ///< Its average draw, cooling included.
    Dollars perKilowattHour;
    Dollars monthlyUpkeep; ///< Rack space, support and staff.
};

/// The purchase written off evenly over the server's life, plus power and upkeep, with the server always on.
[[nodiscard]] constexpr DollarsPerHour hourlyCost(const Ownership& server) {
    return {server.purchase.value / inHours(server.life) + server.power.value / 1000 * server.perKilowattHour.value +
            server.monthlyUpkeep.value / inHours(billingMonth)};
}

} // namespace inferplan

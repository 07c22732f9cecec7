#pragma once

#include "present/plan/warnings.h"

namespace inferplan {

/// Returns what the user should know about the prices behind a plan: the types that its pricing leaves out, a type
/// that cannot be rented, and money that is due up front.
[[nodiscard]] std::vector<Warning> marketWarnings(const Scenario& scenario, const Comparison& comparison,
                                                  const Catalog& catalog);

/// Returns the part of a commitment's price that is due at its start.
[[nodiscard]] Dollars paidUpFront(const Option& option, Pricing pricing);

/// Says so when a cloud of the market has no price at all under its pricing. Returns an empty text otherwise.
[[nodiscard]] std::string cloudsWithoutPricing(const Market& market, const Catalog& catalog);

} // namespace inferplan

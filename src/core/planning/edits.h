#pragma once

#include "core/planning/option.h"
#include "core/scenario/edits.h"

namespace inferplan {

// The edits that depend on what is on sale or on a plan. The others are in core/scenario/edits.h.

/// Moves to another cloud, region or pricing. A region that the provider lacks becomes its default one, and any pinned
/// type or precision that is not on sale there is opened up.
void setMarket(Scenario& scenario, Market market, const Catalog& catalog);

/// Pins a side to a type, a family or `anyChoice`, and opens up a precision that those machines cannot run.
void setInstance(Scenario& scenario, Side side, std::string instance, const Catalog& catalog);

/// Pins the option's side to exactly its machines, so that more traffic fills them instead of adding to them.
void holdFleet(Scenario& scenario, const Option& option);

/// Pins the option's side to its type, precision, batching and preparation. The counts stay open.
void adoptOption(Scenario& scenario, const Option& option, const Catalog& catalog);

} // namespace inferplan

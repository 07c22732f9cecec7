#include "core/prices/changes.h"

#include "core/scenario/scenario.h"
#include "core/text/strings.h"

#include <tuple>

namespace inferplan {

bool PriceKey::operator<(const PriceKey& other) const {
    return std::tuple(asciiLower(instance), asciiLower(region), pricing) <
           std::tuple(asciiLower(other.instance), asciiLower(other.region), other.pricing);
}

bool CarriedCatalog::operator==(const CarriedCatalog& other) const {
    return changes == other.changes || (changes && other.changes && *changes == *other.changes);
}

} // namespace inferplan

#include "core/prices/changes.h"

#include "core/scenario/scenario.h"
#include "core/text/strings.h"

#include <algorithm>

namespace inferplan {
namespace {

std::strong_ordering compareIgnoringCase(std::string_view a, std::string_view b) {
    return asciiLower(a) <=> asciiLower(b);
}

} // namespace

bool PriceKey::operator<(const PriceKey& other) const {
    std::strong_ordering order = compareIgnoringCase(instance, other.instance);
    if (std::is_eq(order))
        order = compareIgnoringCase(region, other.region);
    return std::is_eq(order) ? pricing < other.pricing : std::is_lt(order);
}

bool CarriedCatalog::operator==(const CarriedCatalog& other) const {
    return changes == other.changes || (changes && other.changes && *changes == *other.changes);
}

} // namespace inferplan

#include "core/prices/changes.h"

#include "core/scenario/scenario.h"

#include <algorithm>

namespace inferplan {
namespace {

std::strong_ordering compareIgnoringCase(std::string_view a, std::string_view b) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end(),
                                                  [&](char x, char y) { return lower(x) <=> lower(y); });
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

#pragma once

#include "core/hardware/catalog.h"

#include <map>

namespace inferplan {

/// The provider of the servers that the user owns, and its one region.
constexpr std::string_view ownProvider = "own";
constexpr std::string_view ownRegion = "on-premises";
/// Of a cloud of the user's whose prices name no region.
constexpr std::string_view unnamedRegion = "default";

/// Numbers by the keys and in the units of a list in io/catalog/figures.h.
using Figures = std::map<std::string, double, std::less<>>;

/// A CPU or a GPU that is like a built-in one, except in the figures given.
struct OwnChip {
    std::string id;
    std::string name;
    std::string like;
    Figures figures;

    bool operator==(const OwnChip&) const = default;
};

/// A new machine type, or new figures for a built-in one, which keeps its prices.
struct OwnMachine {
    std::string name;
    std::string provider;
    std::string family; ///< Empty for a type that stands alone.
    std::string cpu;
    std::string gpu; ///< Empty without one.
    Figures figures;
    Figures ownership; ///< Of a machine of `ownProvider`.
    std::string date;
    std::string source; ///< The file that it came from. Empty when it was typed.

    [[nodiscard]] bool isOwned() const { return equalsIgnoringCase(provider, ownProvider); }
    bool operator==(const OwnMachine&) const = default;
};

struct PriceKey {
    std::string instance;
    std::string region;
    Pricing pricing = Pricing::OnDemand;

    bool operator==(const PriceKey&) const = default;
    /// Ignores letter case.
    bool operator<(const PriceKey& other) const;
};

struct OwnPrice {
    DollarsPerHour perHour;
    std::string date;
    std::string source;  ///< The file that it came from. Empty when it was typed.
    bool isList = false; ///< A discount comes off a list price. Any other is what the user pays.

    bool operator==(const OwnPrice&) const = default;
};

struct Discount {
    std::string provider;
    double percent = 0;
    bool includesSpot = false;

    bool operator==(const Discount&) const = default;
};

/// What a user has changed in the built-in catalog.
struct CatalogChanges {
    std::vector<OwnChip> cpus;
    std::vector<OwnChip> gpus;
    std::vector<OwnMachine> machines;
    std::map<PriceKey, OwnPrice> prices;
    std::vector<Discount> discounts;

    bool operator==(const CatalogChanges&) const = default;
};

} // namespace inferplan

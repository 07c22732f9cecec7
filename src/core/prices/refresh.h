#pragma once

#include "core/prices/changes.h"

#include <cmath>
#include <set>

namespace inferplan {

enum class SheetKind { Table, SkyPilot, AwsTypes };

template <>
struct EnumNames<SheetKind> {
    static constexpr std::string_view names[] = {"table", "skypilot", "aws-instance-types"};
};

/// A price that a file gives for a type of the catalog.
struct Quote {
    DollarsPerHour perHour;
    std::string date;  ///< Empty when the file gives none.
    std::string doubt; ///< What the reader found wrong with its rows.
};

struct DescribedMachine {
    OwnMachine machine;
    std::string doubt;
};

/// What a file says about prices and types.
struct PriceSheet {
    SheetKind kind = SheetKind::Table;
    std::string source;  ///< The file's name, without its folder.
    std::string date;    ///< For rows that give none.
    bool isList = false; ///< List prices, as opposed to what the user pays.
    bool namesRegions = true;
    std::map<PriceKey, Quote> quotes;
    std::vector<DescribedMachine> machines;
    std::vector<OwnMachine> newTypes; ///< Types that the catalog lacks, which come in with their quotes.
    std::map<std::string, std::set<std::string>> skipped; ///< Names, by the reason why they cannot be used.
    std::vector<std::string> notes;                       ///< What the reader assumed.
};

struct PriceUpdate {
    PriceKey key;
    std::optional<DollarsPerHour> before; ///< Before any discount.
    OwnPrice after;
    std::string flag; ///< Why it is implausible. Empty when it is not.
    bool included = false;
    std::optional<OwnMachine> newType; ///< The type that taking this price adds to the catalog.

    /// The same price, but for rounding. Taking it in renews the date.
    [[nodiscard]] bool confirms() const { return before && std::abs(after.perHour / *before - 1) < 0.0005; }
};

/// A figure of a type that a refresh would change. Zero stands for none.
struct FigureChange {
    std::string label;
    std::string_view unit;
    double before = 0;
    double after = 0;
};

struct MachineUpdate {
    OwnMachine after;
    std::optional<OwnMachine> before;
    std::vector<FigureChange> changes;
    std::string flag;
    bool included = false;
};

/// What a sheet would change. Flagged rows start out excluded.
struct Refresh {
    std::vector<PriceUpdate> prices;
    std::vector<MachineUpdate> machines;
    std::size_t unchangedMachines = 0;
};

} // namespace inferplan

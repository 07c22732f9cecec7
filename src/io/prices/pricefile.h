#pragma once

#include "core/prices/refresh.h"
#include "io/source/source.h"

#include "core/units/currency.h"
#include <filesystem>

namespace inferplan {

/// What the user says about a file.
struct SheetHints {
    Answers answers;
    std::string region; ///< For a table that names none. Empty for each cloud's default.
    std::string cloud;  ///< The name for the cloud of a SkyPilot table, where the catalog lacks that cloud.
    Currency currency;  ///< A table of the user's is in this, except where it names US dollars.
};

// Both read a table of the user's, a SkyPilot vms.csv or the output of `aws ec2 describe-instance-types`, and throw
// InputError or OpenQuestion. Rows about types that the catalog lacks are listed as skipped.

/// `bytes` may be in any encoding that decodeText reads. The sheet has no date.
[[nodiscard]] PriceSheet parsePriceSheet(std::string_view bytes, std::string_view origin, const Catalog& catalog,
                                         const SheetHints& hints = {});

/// The sheet's date is the day on which the file was last changed.
[[nodiscard]] PriceSheet loadPriceSheet(const std::filesystem::path& path, const Catalog& catalog,
                                        const SheetHints& hints = {});

/// Compares a sheet with the catalog, and flags the rows that are implausible.
[[nodiscard]] Refresh previewRefresh(const PriceSheet& sheet, const CatalogChanges& changes, const Catalog& base);

/// Takes in the included rows, and returns how many they are.
std::size_t applyRefresh(CatalogChanges& changes, const Refresh& refresh, const Catalog& base);

} // namespace inferplan

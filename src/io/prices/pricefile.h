#pragma once

#include "core/prices/refresh.h"
#include "io/table/question.h"

#include <filesystem>

namespace inferplan {

/// What the user says about a file.
struct SheetHints {
    Answers answers;
    std::string region; ///< For a table that names none. Empty for each cloud's default.
    std::string cloud;  ///< The name for the cloud of a SkyPilot table, where the catalog lacks that cloud.
};

// Both read a table of the user's, a SkyPilot vms.csv or the output of `aws ec2 describe-instance-types`, and throw
// InputError or OpenQuestion. Rows about types that the catalog lacks are listed as skipped.

/// `bytes` may be in any encoding that decodeText reads. The sheet has no date.
[[nodiscard]] PriceSheet parsePriceSheet(std::string_view bytes, std::string_view origin, const Catalog& catalog,
                                         const SheetHints& hints = {});

/// The sheet's date is the day on which the file was last changed.
[[nodiscard]] PriceSheet loadPriceSheet(const std::filesystem::path& path, const Catalog& catalog,
                                        const SheetHints& hints = {});

} // namespace inferplan

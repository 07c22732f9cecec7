#pragma once

#include "core/prices/refresh.h"
#include "core/units/currency.h"
#include "io/table/tablereader.h"

namespace inferplan {

/// A table may give prices in US dollars and in the user's own currency.
struct TableMoney {
    Currency own;
    bool isInDollars = true; ///< This holds for a price that names no currency.

    /// Follows the currency that a title or a cell names, if it names one of the two.
    [[nodiscard]] TableMoney namedBy(const Words& words) const;
};

[[nodiscard]] PriceSheet readOwnTable(TableReader& table, const Catalog& catalog, const std::string& region,
                                      const TableMoney& money);

[[nodiscard]] bool isSkyPilotTable(const TableReader& table);
/// `cloud` is the name to give a cloud that the catalog lacks. When it is empty, the file's name is used.
[[nodiscard]] PriceSheet readSkyPilotTable(TableReader& table, const Catalog& catalog, const std::string& cloud);

/// What a SkyPilot table says about a type that the catalog lacks.
struct OtherCloudRow {
    std::string type;
    std::string accelerator;
    double gpus = 0;
    double vcpus = 0;
    double memoryGib = 0;
};

/// The table gives no network rate, so this one is assumed.
constexpr double otherCloudGigabits = 10;

/// Returns "lambda" for skypilot-lambda.csv and for lambda/vms.csv.
[[nodiscard]] std::string cloudNamedByFile(std::string_view origin);

/// Returns nothing when the catalog lacks the row's GPU, or the row cannot describe a machine.
[[nodiscard]] std::optional<DescribedMachine> machineOfOtherCloud(const OtherCloudRow& row, const std::string& cloud,
                                                                  const Catalog& catalog);

[[nodiscard]] PriceSheet readAwsInstanceTypes(const Source& source, const Catalog& catalog);

// What the readers of tables share.

/// Empty for a blank or a zero, which price lists write for "not sold". `period` is what the column's prices pay for.
[[nodiscard]] std::optional<DollarsPerHour> hourlyPriceIn(TableReader& table, std::size_t column, Seconds period,
                                                          const TableMoney& money = {});

/// The cell as the name of a region.
[[nodiscard]] std::string regionIn(const TableReader& table, std::size_t column);

/// Finds types by name as quickly as a long table needs, and lists those that it cannot price as skipped.
class TypeFinder {
public:
    explicit TypeFinder(const Catalog& catalog);

    [[nodiscard]] const Instance* find(std::string_view name, PriceSheet& sheet) const;

private:
    std::map<std::string, const Instance*> m_types;
};

/// Refuses a table that has grown past the limit.
void requireRoom(const TableReader& table, std::size_t count);

} // namespace inferplan

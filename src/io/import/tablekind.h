#pragma once

namespace inferplan {

class TableReader;

/// Whether a table is to be read as batch times and not as traffic. Throws OpenQuestion where it might be either,
/// unless the caller `expectsTraffic`.
[[nodiscard]] bool holdsTimings(const TableReader& table, bool expectsTraffic);

} // namespace inferplan

#pragma once

#include <QString>

namespace inferplan {

/// Returns text that wraps neither between a number and its unit, as in "25 ms", "500/s" and "2 × T4", nor within the
/// unit. It is for laying text out; what is stored or exported keeps its ordinary spaces.
[[nodiscard]] QString withUnbrokenUnits(QString text);

} // namespace inferplan

#pragma once

#include "core/units/currency.h"
#include "core/units/units.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace inferplan {

// Numbers as people read them: rounded, grouped in thousands and with their unit, whatever the C locale.

/// In place of a figure that does not exist. Every function here gives it for a value that is not finite.
constexpr std::string_view noFigure = "–";

/// Rounded to `digits` significant digits, but never into the whole part, and with no trailing zeros:
/// "1,192", "7.2", "0.123".
[[nodiscard]] std::string formatNumber(double value, int digits = 3);
/// "1,192".
[[nodiscard]] std::string formatWhole(double value);
/// "12.0" for one decimal.
[[nodiscard]] std::string formatFixed(double value, int decimals);
/// "950", "25.6 million", "8.03 billion".
[[nodiscard]] std::string formatLarge(double value);
/// "2.5×".
[[nodiscard]] std::string formatFactor(double factor);
/// From a share of 0 to 1: "92%", "4.9%". A share short of 1 never reads as 100%, nor one above 0 as 0%.
[[nodiscard]] std::string formatShare(double share);
/// From 0.99 and 0.999: "p99", "p99.9".
[[nodiscard]] std::string formatPercentile(double share);

/// "$1,016", "$3.33", "$0.123", "$0.00000333".
[[nodiscard]] std::string formatMoney(Dollars amount, const Currency& currency);
/// As price lists quote it: "$1.392/h", "$0.17/h", "$0.0425/h".
[[nodiscard]] std::string formatHourly(DollarsPerHour price, const Currency& currency);
/// "$1,016/month".
[[nodiscard]] std::string formatMonthly(DollarsPerHour price, const Currency& currency);
/// To two significant digits, for an amount that rests on a guess: "about $12,000".
[[nodiscard]] std::string formatRoughMoney(Dollars amount, const Currency& currency);

/// In the unit that suits it: "38.2 µs", "12 ms", "1.5 s", "8.5 min", "6 h", "7 days".
[[nodiscard]] std::string formatTime(Seconds time);
/// "500/s".
[[nodiscard]] std::string formatRate(PerSecond rate);
/// "500 photos/s".
[[nodiscard]] std::string formatRate(PerSecond rate, std::string_view item);

/// Decimal units: "602 kB", "16.1 GB".
[[nodiscard]] std::string formatBytes(Bytes size);
/// For memory and buses: "15.8 GB/s".
[[nodiscard]] std::string formatBandwidth(BytesPerSecond rate);
/// For networks: "5 Gb/s".
[[nodiscard]] std::string formatBitRate(BytesPerSecond rate);
/// "8.2 GFLOP".
[[nodiscard]] std::string formatFlops(Flops work);
/// "65 TFLOPS".
[[nodiscard]] std::string formatFlopsRate(FlopsPerSecond rate);

/// "photos", "queries", "batches".
[[nodiscard]] std::string plural(std::string_view noun);
/// "1 photo", "1,200 photos".
[[nodiscard]] std::string formatCount(double count, std::string_view noun);
/// With its first letter in upper case.
[[nodiscard]] std::string capitalised(std::string text);
/// Skips empty parts.
[[nodiscard]] std::string joined(const std::vector<std::string>& parts, std::string_view separator);
/// "a, b and c".
[[nodiscard]] std::string listed(std::vector<std::string> parts);

} // namespace inferplan

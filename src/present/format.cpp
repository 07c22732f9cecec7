#include "present/format.h"

#include "i18n/phrase.h"

#include "core/units/currencysign.h"
#include <algorithm>
#include <cmath>
#include <span>

namespace inferplan {
namespace {

constexpr int mostDecimals = 15;

int decimalsFor(double value, int digits) {
    if (value == 0 || !std::isfinite(value))
        return 0;
    return std::clamp(digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, mostDecimals);
}

/// Drops trailing zeros, but keeps `fewest` decimals.
std::string formatTrimmed(double value, int decimals, int fewest = 0) {
    std::string text = formatFixed(value, decimals);
    if (!std::isfinite(value))
        return text;
    for (; decimals > fewest && text.ends_with('0'); --decimals)
        text.pop_back();
    if (text.ends_with('.'))
        text.pop_back();
    return text;
}

std::string withCurrency(const std::string& number, const Currency& currency) {
    if (number == noFigure)
        return number;
    const std::string sign = currencySign(currency);
    return number.starts_with('-') ? "-" + sign + number.substr(1) : sign + number;
}

std::string withSuffix(const std::string& number, std::string_view suffix) {
    return number == noFigure ? number : number + std::string(suffix);
}

/// `suffixes` go up in steps of a thousand.
std::string inThousands(double value, std::span<const std::string_view> suffixes) {
    std::size_t step = 0;
    for (; std::abs(value) >= 999.5 && step + 1 < suffixes.size(); ++step)
        value /= 1000;
    return withSuffix(formatNumber(value), suffixes[step]);
}

} // namespace

std::string formatFixed(double value, int decimals) {
    if (!std::isfinite(value))
        return std::string(noFigure);
    std::string text = fmt::format("{:.{}f}", std::abs(value), decimals);
    const bool negative = value < 0 && text.find_first_of("123456789") != std::string::npos;
    for (std::size_t end = std::min(text.find('.'), text.size()); end > 3; end -= 3)
        text.insert(end - 3, 1, ',');
    return negative ? "-" + text : text;
}

std::string formatNumber(double value, int digits) {
    return formatTrimmed(value, decimalsFor(value, digits));
}

std::string formatWhole(double value) {
    return formatFixed(value, 0);
}

std::string formatLarge(double value) {
    if (std::abs(value) < 999'999.5)
        return formatNumber(value);
    const std::string names[] = {phrase(" million"), phrase(" billion"), phrase(" trillion")};
    const std::string_view suffixes[] = {names[0], names[1], names[2]};
    return inThousands(value / 1e6, suffixes);
}

std::string formatFactor(double factor) {
    const bool nearOne = factor > 0.9 && factor < 1.5;
    return withSuffix(formatNumber(factor, nearOne ? 3 : 2), "×");
}

std::string formatShare(double share) {
    const double percent = share * 100;
    if (percent > 0 && percent < 0.01)
        return "<0.01%";
    if (percent >= 99.5 && percent < 100 - 1e-9)
        return formatTrimmed(std::min(percent, 99.99), percent < 99.95 ? 1 : 2) + "%";
    return withSuffix(formatNumber(percent, 2), "%");
}

std::string formatPercentile(double share) {
    return "p" + formatNumber(share * 100, 6);
}

std::string formatMoney(Dollars amount, const Currency& currency) {
    const double value = currency.fromDollars(amount);
    if (std::abs(value) >= 99.995 || value == 0)
        return withCurrency(formatWhole(value), currency);
    return withCurrency(formatTrimmed(value, std::max(2, decimalsFor(value, 3)), 2), currency);
}

std::string formatHourly(DollarsPerHour price, const Currency& currency) {
    const double value = currency.fromDollars(price * hours(1));
    const int decimals = std::abs(value) < 1 ? 4 : std::clamp(decimalsFor(value, 5), 2, 3);
    return withSuffix(withCurrency(formatTrimmed(value, decimals, 2), currency), "/h");
}

std::string formatMonthly(DollarsPerHour price, const Currency& currency) {
    return withSuffix(formatMoney(price * billingMonth, currency), phrase("/month"));
}

std::string formatRoughMoney(Dollars amount, const Currency& currency) {
    const double value = currency.fromDollars(amount);
    const double step = value == 0 ? 1 : std::pow(10.0, std::floor(std::log10(std::abs(value))) - 1);
    const double rounded = std::round(value / step) * step;
    return phrase("about {}",
                  withCurrency(formatFixed(rounded, step < 1 ? std::max(2, decimalsFor(rounded, 2)) : 0), currency));
}

std::string formatTime(Seconds time) {
    const double size = std::abs(time.value);
    if (size > 0 && size < 0.0009995)
        return formatNumber(inMicroseconds(time)) + " µs";
    if (size < 0.9995)
        return formatNumber(inMilliseconds(time)) + " ms";
    if (size < 600)
        return formatNumber(time.value) + " s";
    if (size < hours(1).value)
        return formatNumber(time.value / 60) + " min";
    if (size < hours(48).value)
        return formatNumber(inHours(time)) + " h";
    return withSuffix(formatNumber(time / hours(24)), phrase(" days"));
}

std::string formatRate(PerSecond rate) {
    return withSuffix(formatNumber(rate.value), "/s");
}

std::string formatRate(PerSecond rate, std::string_view item) {
    return withSuffix(formatNumber(rate.value), " " + (rate.value == 1 ? std::string(item) : plural(item)) + "/s");
}

std::string formatBytes(Bytes size) {
    constexpr std::string_view suffixes[] = {" B", " kB", " MB", " GB", " TB", " PB"};
    return inThousands(size.value, suffixes);
}

std::string formatBandwidth(BytesPerSecond rate) {
    return withSuffix(formatBytes({rate.value}), "/s");
}

std::string formatBitRate(BytesPerSecond rate) {
    constexpr std::string_view suffixes[] = {" b/s", " kb/s", " Mb/s", " Gb/s", " Tb/s"};
    return inThousands(rate.value * 8, suffixes);
}

std::string formatFlops(Flops work) {
    constexpr std::string_view suffixes[] = {" FLOP", " kFLOP", " MFLOP", " GFLOP", " TFLOP", " PFLOP"};
    return inThousands(work.value, suffixes);
}

std::string formatFlopsRate(FlopsPerSecond rate) {
    return withSuffix(formatFlops({rate.value}), "S");
}

std::string plural(std::string_view noun) {
    const std::string word(noun);
    if (word.size() > 1 && word.ends_with('y') && word.find_last_of("aeiou") != word.size() - 2)
        return word.substr(0, word.size() - 1) + "ies";
    if (word.ends_with("ch") || word.ends_with("sh") || word.ends_with("ss") || word.ends_with('x'))
        return word + "es";
    return word.ends_with('s') ? word : word + "s";
}

std::string formatCount(double count, std::string_view noun) {
    const std::string number = formatNumber(count);
    return number + " " + (number == "1" ? std::string(noun) : plural(noun));
}

std::string capitalised(std::string text) {
    if (!text.empty() && text.front() >= 'a' && text.front() <= 'z')
        text.front() = static_cast<char>(text.front() - 'a' + 'A');
    return text;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        if (!text.empty() && !part.empty())
            text += separator;
        text += part;
    }
    return text;
}

std::string listed(std::vector<std::string> parts) {
    if (parts.size() < 2)
        return joined(parts, "");
    const std::string last = std::move(parts.back());
    parts.pop_back();
    return phrase("{} and {}", joined(parts, ", "), last);
}

} // namespace inferplan

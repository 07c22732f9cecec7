#include "io/table/numbers.h"

#include "core/text/names.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace inferplan {
namespace {

constexpr std::size_t longestNumber = 64;

/// The length of a space or an apostrophe that stands between thousands, or 0.
std::size_t groupingGap(std::string_view text) {
    // The last is the Swiss apostrophe of Windows-1252, as Latin-1 reads it.
    for (const std::string_view gap : {" ", "\u00a0", "\u202f", "\u2009", "'", "\u2019", "\u0092"}) {
        if (text.starts_with(gap) && text.size() > gap.size() && isAsciiDigit(text[gap.size()]))
            return gap.size();
    }
    return 0;
}

/// Removes the digits and the marks among them from `text`. Every kind of gap comes back as a space.
std::string takeDigits(std::string_view& text) {
    std::string digits;
    while (!text.empty() && digits.size() <= longestNumber) {
        std::size_t length = 1;
        if (isAsciiDigit(text.front()) || text.front() == '.' || text.front() == ',')
            digits += text.front();
        else if (length = groupingGap(text); length > 0)
            digits += ' ';
        else
            break;
        text.remove_prefix(length);
    }
    return digits;
}

std::string_view takeExponent(std::string_view& text) {
    if (!text.starts_with('e') && !text.starts_with('E'))
        return {};
    const std::size_t firstDigit = text.size() > 1 && (text[1] == '+' || text[1] == '-') ? 2 : 1;
    std::size_t end = firstDigit;
    while (end < text.size() && isAsciiDigit(text[end]))
        ++end;
    const std::string_view exponent = text.substr(0, end > firstDigit ? end : 0);
    text.remove_prefix(exponent.size());
    return exponent;
}

/// The digits of "1,234,567". Empty unless the marks stand between thousands.
std::optional<std::string> ungrouped(std::string_view whole) {
    const std::size_t first = whole.find_first_not_of("0123456789");
    if (first == std::string_view::npos)
        return std::string(whole);
    if (first == 0 || first > 3 || whole.front() == '0' || (whole.size() - first) % 4 != 0)
        return std::nullopt;
    std::string digits(whole.substr(0, first));
    for (std::size_t at = first; at < whole.size(); at += 4) {
        const std::string_view group = whole.substr(at + 1, 3);
        if (whole[at] != whole[first] || !std::ranges::all_of(group, isAsciiDigit))
            return std::nullopt;
        digits += group;
    }
    return digits;
}

std::optional<double> valueWithMark(std::string_view digits, char mark, std::string_view exponent, double sign) {
    const std::size_t at = std::min(digits.find(mark), digits.size());
    const std::string_view fraction = digits.substr(std::min(at + 1, digits.size()));
    std::optional<std::string> plain = ungrouped(digits.substr(0, at));
    const bool grouped = plain && plain->size() != at;
    if (!plain || !std::ranges::all_of(fraction, isAsciiDigit) || (grouped && !exponent.empty()))
        return std::nullopt;
    if (at < digits.size() && fraction.empty() && mark == ',')
        return std::nullopt;
    const std::optional<double> value = leadingNumber(plain->append(".").append(fraction).append(exponent));
    return value ? std::optional(sign * *value) : std::nullopt;
}

bool couldBeUnit(std::string_view text) {
    constexpr std::size_t longestUnit = 24;
    return text.size() <= longestUnit && std::ranges::none_of(text, [](char c) {
               return isAsciiDigit(c) || c == ',' || c == ';' || c == '\t' || c == '|' || c == '-' || c == ':';
           });
}

} // namespace

std::optional<WrittenNumber> readNumber(std::string_view cell) {
    const double sign = cell.starts_with('-') ? -1 : 1;
    if (cell.starts_with('-') || cell.starts_with('+'))
        cell.remove_prefix(1);
    if (cell.empty() || (!isAsciiDigit(cell.front()) && cell.front() != '.'))
        return std::nullopt;
    const std::string digits = takeDigits(cell);
    const std::string_view exponent = takeExponent(cell);
    WrittenNumber number{.unit = withoutBlanks(cell)};
    if (digits.size() > longestNumber || !couldBeUnit(number.unit))
        return std::nullopt;
    number.withPoint = valueWithMark(digits, '.', exponent, sign);
    number.withComma =
        std::ranges::all_of(digits, isAsciiDigit) ? number.withPoint : valueWithMark(digits, ',', exponent, sign);
    return number.withPoint || number.withComma ? std::optional(number) : std::nullopt;
}

std::optional<double> leadingNumber(std::string_view text) {
    text = withoutBlanks(text);
    double value = 0;
    const std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), value);
    return result.ec == std::errc() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool isMissingValue(std::string_view cell) {
    constexpr std::string_view spellings[] = {"",   "-",    "null", "undefined", "nan",  "n/a",      "#n/a",
                                              "na", "none", "inf",  "+inf",      "-inf", "infinity", "no data",
                                              "--", "–",    "—",    "——",        "oom"};
    return std::ranges::any_of(spellings, [cell](std::string_view word) { return equalsIgnoringCase(cell, word); });
}

std::optional<Seconds> timeUnitNamed(std::string_view word) {
    static constexpr struct {
        Seconds length;
        std::string_view names[9];
    } units[] = {
        {{1e-9}, {"ns", "nsec", "nanos", "nanosecond", "nanoseconds"}},
        {microseconds(1), {"us", "\u00b5s", "\u03bcs", "usec", "usecs", "micros", "microsecond", "microseconds"}},
        {milliseconds(1), {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds"}},
        {{1}, {"s", "sec", "secs", "second", "seconds"}},
        {{60}, {"min", "mins", "minute", "minutes"}},
        {hours(1), {"h", "hr", "hrs", "hour", "hours"}},
        {hours(24), {"day", "days"}},
    };
    for (const auto& unit : units) {
        if (!word.empty() && std::ranges::find(unit.names, word) != std::end(unit.names))
            return unit.length;
    }
    return std::nullopt;
}

std::optional<Seconds> durationUnitIn(const Words& name) {
    const std::vector<std::string>& words = name.list();
    for (std::size_t index = words.size(); index-- > 0;) {
        const bool isDenominator = index > 0 && words[index - 1] == "per";
        const bool isMinimum = words[index] == "min" && index + 1 < words.size();
        if (const auto unit = timeUnitNamed(words[index]); unit && !isDenominator && !isMinimum)
            return unit;
    }
    return std::nullopt;
}

std::optional<Seconds> ratePeriodIn(const Words& name) {
    if (name.hasAny({"fps", "qps", "rps", "ips", "tps", "reqps", "hz"}))
        return Seconds{1};
    if (name.hasAny({"rpm", "qpm"}) || name.denominator() == "m")
        return Seconds{60};
    const std::vector<std::string>& words = name.list();
    for (std::size_t index = 1; index < words.size(); ++index) {
        if (const auto unit = timeUnitNamed(words[index]); unit && words[index - 1] == "per")
            return unit;
    }
    return std::nullopt;
}

double takeMultiplier(std::string_view& unit) {
    constexpr std::pair<std::string_view, double> multipliers[] = {{"K", 1e3},   {"k", 1e3},   {"M", 1e6},
                                                                   {"Mil", 1e6}, {"Bil", 1e9}, {"G", 1e9}};
    const std::string_view word = unit.substr(0, unit.find(' '));
    for (const auto& [name, factor] : multipliers) {
        if (word == name) {
            unit = withoutBlanks(unit.substr(word.size()));
            return factor;
        }
    }
    return 1;
}

} // namespace inferplan

#include "cli/arguments.h"

#include "core/text/inputerror.h"
#include "core/text/strings.h"
#include "fields/scenariofields.h"
#include "i18n/phrase.h"
#include "i18n/suggestion.h"
#include "io/table/numbers.h"
#include "present/format.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace inferplan {

int wholeIn(std::string_view flag, std::string_view value, int least, int most) {
    const double number = numberIn(flag, value, least, most);
    if (number != std::floor(number))
        throw InputError(phrase("{} must be a whole number, not {}.", flag, value));
    return static_cast<int>(number);
}

double numberIn(std::string_view flag, std::string_view value, double least, double most) {
    if (mentions(value, ","))
        throw InputError(phrase("{}: the comma in \"{}\" is ambiguous. Write numbers as 1500 or 1.5.", flag, value));
    const std::optional<WrittenNumber> written = readNumber(withoutBlanks(value));
    if (!written || !written->withPoint || !written->unit.empty())
        throw InputError(phrase("{} needs a plain number, not \"{}\".", flag, value));
    const double number = *written->withPoint;
    if (number < least || number > most) {
        throw InputError(
            phrase("{} must be from {} to {}, not {}.", flag, formatNumber(least, 6), formatNumber(most, 6), value));
    }
    return number;
}

std::string suggestionFor(std::string_view typed, const std::vector<std::string>& names) {
    const auto nearest = nearestName(typed, names);
    return nearest ? " " + phrase("Did you mean {}?", *nearest) : "";
}

std::size_t indexIn(std::string_view flag, std::string_view value, std::span<const std::string_view> names) {
    const auto found = std::ranges::find_if(
        names, [value](std::string_view name) { return equalsIgnoringCase(name, withoutBlanks(value)); });
    if (found != names.end())
        return static_cast<std::size_t>(found - names.begin());
    const std::vector<std::string> choices(names.begin(), names.end());
    throw InputError(phrase("{} does not know {}.{} The choices are {}.", flag, inQuotes(value),
                            suggestionFor(value, choices), listed(choices)));
}

std::optional<std::string> Arguments::text(std::string_view flag) const {
    const std::vector<std::string> values = texts(flag);
    return values.empty() ? std::nullopt : std::optional(values.back());
}

std::vector<std::string> Arguments::texts(std::string_view flag) const {
    const auto found = m_values.find(flag);
    return found == m_values.end() ? std::vector<std::string>{} : found->second;
}

std::vector<std::string> listIn(std::string_view value) {
    std::vector<std::string> parts;
    for (const auto part : std::views::split(value, ','))
        parts.emplace_back(withoutBlanks({part.begin(), part.end()}));
    return parts;
}

std::optional<double> Arguments::number(std::string_view flag, double least, double most) const {
    const auto value = text(flag);
    return value ? std::optional(numberIn(flag, *value, least, most)) : std::nullopt;
}

std::optional<int> Arguments::whole(std::string_view flag, int least, int most) const {
    const auto value = text(flag);
    return value ? std::optional(wholeIn(flag, *value, least, most)) : std::nullopt;
}

std::vector<int> Arguments::wholes(std::string_view flag, int least, int most) const {
    const std::vector<std::string> parts = list(flag);
    std::vector<int> numbers(parts.size());
    std::ranges::transform(parts, numbers.begin(),
                           [&](const std::string& part) { return wholeIn(flag, part, least, most); });
    return numbers;
}

std::optional<double> Arguments::share(std::string_view flag, double least, double most) const {
    const auto value = text(flag);
    if (value && value->ends_with('%'))
        return shareOfPercent(numberIn(flag, value->substr(0, value->size() - 1), least * 100, most * 100));
    return number(flag, least, most);
}

std::optional<Seconds> Arguments::timeInMs(std::string_view flag, Seconds least, Seconds most) const {
    const auto ms = number(flag, inMilliseconds(least), inMilliseconds(most));
    return ms ? std::optional(milliseconds(*ms)) : std::nullopt;
}

void Arguments::refuseBoth(std::string_view flag, std::string_view other) const {
    if (has(flag) && has(other))
        throw InputError(phrase("Give {} or {}, not both.", flag, other));
}

} // namespace inferplan

#include "io/scenario/fieldchecker.h"

#include "i18n/phrase.h"
#include "i18n/suggestion.h"

namespace inferplan {
namespace {

bool liesWithin(double value, double least, double most) {
    return value >= least && value <= most;
}

} // namespace

InputError FieldError::in(std::string_view origin) const {
    return InputError{fmt::format("{}: {}: {}", origin, m_field, what())};
}

FieldChecker FieldChecker::item(std::string_view key, std::size_t index) const {
    return FieldChecker(fmt::format("{}[{}]", pathOf(key), index));
}

void FieldChecker::fail(std::string_view key, const std::string& problem) const {
    throw FieldError(pathOf(key), problem);
}

void FieldChecker::range(std::string_view key, const std::string& what, std::optional<double> value, double least,
                         double most) const {
    if (value && !liesWithin(*value, least, most))
        fail(key, phrase("{} must be from {:.12g} to {:.12g}, not {:.12g}.", what, least, most, *value));
}

void FieldChecker::time(std::string_view key, const std::string& what, std::optional<Seconds> value,
                        Seconds least) const {
    if (value && !liesWithin(value->value, least.value, limits::maxTime.value)) {
        fail(key, phrase("{} must be from {:.12g} to {:.12g} ms, not {:.12g}.", what, inMilliseconds(least),
                         inMilliseconds(limits::maxTime), inMilliseconds(*value)));
    }
}

void FieldChecker::size(std::string_view key, std::size_t count, std::size_t most) const {
    if (count > most)
        fail(key, phrase("The length of {} is {}. Shorten it to {} or less.", inQuotes(key), count, most));
}

std::string FieldChecker::pathOf(std::string_view key) const {
    return m_path + (m_path.empty() ? "" : ".") + std::string(key);
}

} // namespace inferplan

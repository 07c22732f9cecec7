#include "io/table/timestamps.h"

#include "core/text/names.h"
#include "core/text/strings.h"

#include <algorithm>
#include <chrono>

// A log has a time on each of millions of lines, and the date libraries take longer over one time than the whole import
// takes over a line. docs/benchmarks.md has the figures.

namespace inferplan {
namespace {

/// Stands in for the year that system logs leave out. A leap year, so that every date exists.
constexpr int unstatedYear = 2000;

struct Digits {
    int value = 0;
    int count = 0;
};

/// The readers below take a cursor by reference and may leave it anywhere when they fail.
struct Cursor {
    std::string_view rest;

    bool skip(char c) {
        const bool found = rest.starts_with(c);
        rest.remove_prefix(found ? 1 : 0);
        return found;
    }

    void skipAny(std::string_view characters) {
        rest.remove_prefix(std::min(rest.find_first_not_of(characters), rest.size()));
    }

    Digits digits(int maxCount) {
        Digits read;
        for (; read.count < maxCount && atDigit(); rest.remove_prefix(1), ++read.count)
            read.value = read.value * 10 + (rest.front() - '0');
        return read;
    }

    std::string_view word() {
        std::size_t length = 0;
        while (length < rest.size() && isAsciiLetter(rest[length]))
            ++length;
        const std::string_view read = rest.substr(0, length);
        rest.remove_prefix(length);
        return read;
    }

    bool atDigit() const { return !rest.empty() && isAsciiDigit(rest.front()); }
};

/// The place of a name, counted from 1, or 0 for none. The word may be cut short to three letters.
int positionAmong(std::string_view word, std::initializer_list<std::string_view> names) {
    int position = 0;
    for (const std::string_view name : names) {
        ++position;
        if (word.size() >= 3 && equalsIgnoringCase(word, name.substr(0, word.size())))
            return position;
    }
    return 0;
}

int monthNamed(std::string_view word) {
    return positionAmong(word, {"january", "february", "march", "april", "may", "june", "july", "august", "september",
                                "october", "november", "december"});
}

std::optional<Seconds> midnight(int year, int month, int day) {
    const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(static_cast<unsigned>(month)),
                                           std::chrono::day(static_cast<unsigned>(day))};
    if (day > 31 || month > 12 || !date.ok())
        return std::nullopt;
    return hours(24) * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

WrittenTime onDate(std::optional<Seconds> date) {
    return {.dayFirst = date, .monthFirst = date};
}

std::optional<int> fullYear(Digits year) {
    if (year.count == 2)
        return year.value + (year.value < 70 ? 2000 : 1900);
    return year.count == 4 ? std::optional(year.value) : std::nullopt;
}

/// The year that ends the output of `date`, as in "10:00:00 CST 2024".
std::optional<int> yearAfterClock(std::string_view rest) {
    Cursor cursor{rest};
    cursor.skipAny("0123456789:");
    cursor.skip(' ');
    if (!cursor.word().empty())
        cursor.skip(' ');
    const Digits year = cursor.digits(4);
    return year.value >= 1970 && cursor.rest.empty() ? std::optional(year.value) : std::nullopt;
}

/// "Mar 1, 2024", or "Mar 14" before a time of day.
WrittenTime readMonthNameFirst(Cursor& cursor) {
    const int month = monthNamed(cursor.word());
    if (month == 0)
        return {};
    cursor.skipAny(". ");
    const int day = cursor.digits(2).value;
    Cursor ahead = cursor;
    ahead.skipAny(", ");
    const Digits year = ahead.digits(4);
    if (year.count != 4) {
        if (year.count == 0 || !ahead.skip(':'))
            return {};
        const std::optional<int> lateYear = yearAfterClock(ahead.rest);
        cursor.rest.remove_suffix(lateYear ? 5 : 0);
        return onDate(midnight(lateYear.value_or(unstatedYear), month, day));
    }
    cursor = ahead;
    return onDate(midnight(year.value, month, day));
}

WrittenTime readDate(Cursor& cursor) {
    if (!cursor.atDigit())
        return readMonthNameFirst(cursor);
    const Digits first = cursor.digits(4);
    const char mark = cursor.rest.empty() ? '\0' : cursor.rest.front();
    if ((mark != '-' && mark != '/' && mark != '.' && mark != ' ') || first.count == 3)
        return {};
    cursor.skip(mark);
    const bool named = !cursor.atDigit();
    const int second = named ? monthNamed(cursor.word()) : cursor.digits(2).value;
    if (!cursor.skip(mark) || (mark == ' ' && !named))
        return {};
    if (first.count == 4)
        return onDate(midnight(first.value, second, cursor.digits(2).value));
    const std::optional<int> year = fullYear(cursor.digits(4));
    if (!year)
        return {};
    if (named || mark == '.') // No country that writes dots puts the month first.
        return onDate(midnight(*year, second, first.value));
    return {.dayFirst = midnight(*year, second, first.value), .monthFirst = midnight(*year, first.value, second)};
}

double readFraction(Cursor& cursor) {
    Cursor ahead = cursor;
    if (!(ahead.skip('.') || ahead.skip(',')) || !ahead.atDigit())
        return 0;
    constexpr double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    const Digits fraction = ahead.digits(9);
    ahead.digits(9);
    cursor = ahead;
    return fraction.value / scales[fraction.count];
}

int readHourOfDay(Cursor& cursor, int hour) {
    if (!cursor.rest.starts_with(' ') && !cursor.rest.starts_with("\u202f") &&
        (cursor.rest.empty() || !isAsciiLetter(cursor.rest.front())))
        return hour;
    Cursor ahead = cursor;
    ahead.skipAny(" \u202f");
    const std::string_view half = ahead.word();
    const bool afternoon = half.size() == 2 && equalsIgnoringCase(half, "pm");
    if (hour > 12 || (!afternoon && (half.size() != 2 || !equalsIgnoringCase(half, "am"))))
        return hour;
    cursor = ahead;
    return hour % 12 + (afternoon ? 12 : 0);
}

/// How far a named zone is ahead of UTC. A recording keeps only the distances between times, so a zone's offset matters
/// only against the one that it alternates with in summer. That settles the names that several countries share.
std::optional<Seconds> readZoneName(Cursor& cursor) {
    constexpr std::pair<std::string_view, double> zones[] = {
        {"UTC", 0},   {"GMT", 0},    {"BST", 1},    {"IST", 1},     {"IDT", 2},   {"WET", 0},   {"WEST", 1},
        {"CET", 1},   {"CEST", 2},   {"MEZ", 1},    {"MESZ", 2},    {"EET", 2},   {"EEST", 3},  {"MSK", 3},
        {"WIB", 7},   {"WITA", 8},   {"ACST", 9.5}, {"ACDT", 10.5}, {"AEST", 10}, {"AEDT", 11}, {"NZST", 12},
        {"NZDT", 13}, {"NST", -3.5}, {"NDT", -2.5}, {"AST", -4},    {"ADT", -3},  {"CLT", -4},  {"CLST", -3},
        {"EST", -5},  {"EDT", -4},   {"CST", -6},   {"CDT", -5},    {"MST", -7},  {"MDT", -6},  {"PST", -8},
        {"PDT", -7},  {"AKST", -9},  {"AKDT", -8}};
    Cursor ahead = cursor;
    ahead.skip(' ');
    const std::string_view word = ahead.word();
    if (word.size() < 2 || word.size() > 4)
        return std::nullopt;
    const auto* known =
        std::ranges::find_if(zones, [word](const auto& zone) { return equalsIgnoringCase(word, zone.first); });
    // The zones with no summer time end in T too, as JST and SGT do, but so do three of HTTP's methods.
    const bool isOtherZone = word.ends_with('T') && word != "GET" && word != "PUT" && word != "POST";
    if (known == std::end(zones) && !isOtherZone)
        return std::nullopt;
    cursor = ahead;
    return known == std::end(zones) ? Seconds{} : hours(known->second);
}

std::optional<Seconds> readOffset(Cursor& cursor) {
    Cursor ahead = cursor;
    ahead.skip(' ');
    const bool behind = ahead.skip('-');
    if (!behind && !ahead.skip('+'))
        return std::nullopt;
    const Digits hour = ahead.digits(2);
    ahead.skip(':');
    const Digits minute = ahead.digits(2);
    if (hour.count == 0 || hour.value > 14 || minute.value > 59)
        return std::nullopt;
    cursor = ahead;
    return (hours(hour.value) + Seconds{60.0 * minute.value}) * (behind ? -1 : 1);
}

/// How far the clock is ahead of UTC, from "Z", "CET", "+01:00", "GMT+1" or Go's "+0100 CET".
Seconds readZone(Cursor& cursor) {
    if (cursor.rest.empty() || cursor.skip('Z') || cursor.skip('z'))
        return {};
    const std::optional<Seconds> named = readZoneName(cursor);
    const std::optional<Seconds> offset = readOffset(cursor);
    if (offset && !named)
        readZoneName(cursor);
    return offset.value_or(named.value_or(Seconds{}));
}

std::optional<Seconds> readClock(Cursor& cursor) {
    const Digits hour = cursor.digits(2);
    if (hour.count == 0 || !cursor.skip(':'))
        return std::nullopt;
    const Digits minute = cursor.digits(2);
    double second = 0;
    if (cursor.skip(':')) {
        const Digits whole = cursor.digits(2);
        if (whole.count != 2 || whole.value > 60)
            return std::nullopt;
        second = whole.value + readFraction(cursor);
    }
    if (hour.value > 24 || minute.count != 2 || minute.value > 59)
        return std::nullopt;
    const Seconds clock = hours(readHourOfDay(cursor, hour.value)) + Seconds{60.0 * minute.value + second};
    return clock - readZone(cursor);
}

void skipWeekday(Cursor& cursor) {
    Cursor ahead = cursor;
    if (!ahead.atDigit() && positionAmong(ahead.word(), {"monday", "tuesday", "wednesday", "thursday", "friday",
                                                         "saturday", "sunday"}) > 0) {
        ahead.skipAny(", ");
        cursor = ahead;
    }
}

} // namespace

std::optional<WrittenTime> readLeadingTime(std::string_view text) {
    Cursor cursor{text};
    skipWeekday(cursor);
    WrittenTime time = readDate(cursor);
    time.hasDate = time.dayFirst || time.monthFirst;
    Cursor ahead = time.hasDate ? cursor : Cursor{text};
    if (time.hasDate)
        ahead.skipAny("Tt \t,;|:@_-");
    else
        time = onDate(Seconds{});

    if (const std::optional<Seconds> clock = readClock(ahead)) {
        time.hasClock = true;
        cursor = ahead;
        for (std::optional<Seconds>* reading : {&time.dayFirst, &time.monthFirst}) {
            if (*reading)
                **reading += *clock;
        }
    }
    time.length = text.size() - cursor.rest.size();
    return (time.hasDate || time.hasClock) && !cursor.atDigit() ? std::optional(time) : std::nullopt;
}

std::optional<WrittenTime> readTime(std::string_view cell) {
    const std::optional<WrittenTime> time = readLeadingTime(cell);
    return time && time->length == cell.size() ? time : std::nullopt;
}

} // namespace inferplan

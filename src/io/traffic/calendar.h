#pragma once

#include "io/source/source.h"
#include "io/table/timestamps.h"

namespace inferplan {

/// Turns one file's written times into seconds. Only the whole file can show whether the day or the month comes first.
class Calendar {
public:
    /// Returns `read(calendar)`, calling it a second time when the month turns out to come first.
    /// Asks when no date in the file settles the order.
    template <class Read>
    static auto readWith(const Source& source, const Read& read) {
        Calendar calendar;
        auto result = read(calendar);
        if (calendar.needsMonthFirst(source)) {
            calendar = Calendar();
            calendar.m_monthFirst = true;
            result = {};
            result = read(calendar);
        }
        return result;
    }

    /// `text` is how the time was written, for messages. Times with no date run on past midnight.
    [[nodiscard]] Seconds seconds(const WrittenTime& time, std::string_view text);

private:
    [[nodiscard]] bool needsMonthFirst(const Source& source) const;

    bool m_monthFirst = false;
    std::string m_ambiguous; ///< The first example of each kind of date.
    std::string m_onlyDayFirst;
    std::string m_onlyMonthFirst;
    Seconds m_daysPassed;
    Seconds m_lastClock;
};

/// Seconds since 1970, from a count of seconds, milliseconds, microseconds or nanoseconds. Empty for a small number.
[[nodiscard]] std::optional<Seconds> sinceEpoch(double count);

} // namespace inferplan

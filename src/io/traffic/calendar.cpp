#include "io/traffic/calendar.h"

#include "i18n/phrase.h"

namespace inferplan {

Seconds Calendar::seconds(const WrittenTime& time, std::string_view text) {
    if (!time.hasDate) {
        if (*time.dayFirst < m_lastClock - hours(12))
            m_daysPassed += hours(24);
        m_lastClock = *time.dayFirst;
        return m_daysPassed + m_lastClock;
    }
    const auto remember = [text](std::string& example) {
        if (example.empty())
            example = text;
    };
    if (!time.monthFirst) {
        remember(m_onlyDayFirst);
        return *time.dayFirst;
    }
    if (!time.dayFirst) {
        remember(m_onlyMonthFirst);
        return *time.monthFirst;
    }
    if (time.isAmbiguous())
        remember(m_ambiguous);
    return m_monthFirst ? *time.monthFirst : *time.dayFirst;
}

bool Calendar::needsMonthFirst(const Source& source) const {
    if (!m_onlyDayFirst.empty() && !m_onlyMonthFirst.empty()) {
        source.refuse(phrase("\"{}\" has the day first, but \"{}\" has the month first. Write all dates one way, best "
                             "as 2024-01-31.",
                             m_onlyDayFirst, m_onlyMonthFirst));
    }
    if (m_ambiguous.empty() || !m_onlyDayFirst.empty())
        return false;
    if (!m_onlyMonthFirst.empty())
        return true;
    const Question question{
        Doubt::Dates,
        phrase("In the date \"{}\", does the day or the month come first?", m_ambiguous),
        {{"day-first", phrase("the day, as in 31/01/2024")}, {"month-first", phrase("the month, as in 01/31/2024")}}};
    return source.ask(question) == 1;
}

std::optional<Seconds> sinceEpoch(double count) {
    constexpr double earliest = 6e8; // 1989 to 2128: no two units overlap.
    constexpr double latest = 5e9;
    for (const double perSecond : {1.0, 1e3, 1e6, 1e9}) {
        if (count >= earliest * perSecond && count < latest * perSecond)
            return Seconds{count / perSecond};
    }
    return std::nullopt;
}

} // namespace inferplan

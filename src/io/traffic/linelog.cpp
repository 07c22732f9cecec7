#include "i18n/phrase.h"
#include "io/table/numbers.h"
#include "io/traffic/calendar.h"
#include "io/traffic/logfields.h"
#include "io/traffic/requestfilter.h"
#include "io/traffic/series.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace inferplan {
namespace {

/// Loggers put the time early, and this keeps the search in a long line short.
constexpr std::size_t searchedLength = 400;

std::optional<Seconds> epochAfterKey(std::string_view line) {
    for (const std::string_view key : {"\"ts\":", "\"time\":", "\"timestamp\":", "ts=", "time=", "timestamp="}) {
        if (const std::optional<std::string_view> rest = textAfter(line, key))
            return sinceEpoch(leadingNumber(*rest).value_or(0));
    }
    return sinceEpoch(leadingNumber(line).value_or(0));
}

std::optional<Seconds> timeInLine(std::string_view line, Calendar& calendar) {
    line = line.substr(0, searchedLength);
    const auto inWord = [](char c) { return isAsciiDigit(c) || isAsciiLetter(c) || c == '.'; };
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (!inWord(line[at]) || (at > 0 && inWord(line[at - 1])))
            continue;
        const std::optional<WrittenTime> time = readLeadingTime(line.substr(at));
        if (time && time->hasClock && (time->hasDate || at <= 1))
            return calendar.seconds(*time, line.substr(at, time->length));
    }
    return epochAfterKey(line);
}

/// Calls `visit` with each line that is neither empty nor a comment.
template <class Visit>
void forEachLogLine(std::string_view text, const Visit& visit) {
    while (!text.empty()) {
        const std::string_view line = withoutBlanks(takeLine(text));
        if (!line.empty() && !line.starts_with('#'))
            visit(line);
    }
}

template <class Visit>
void forEachLogLine(const Source& source, const Visit& visit) {
    forEachLogLine(source.text, visit);
    for (UnreadText rest = source.rest; !rest.empty();)
        forEachLogLine(rest.takeLines(), visit);
}

/// The start of a log, which shows what kind it is.
struct LogSample {
    std::vector<double> times;
    std::vector<LogRecord> records;
    std::size_t linesWithoutTime = 0;
};

LogSample logSampleOf(std::string_view text) {
    LogSample sample;
    Calendar calendar;
    forEachLogLine(text.substr(0, 1U << 18U), [&](std::string_view line) {
        if (const std::optional<Seconds> time = timeInLine(line, calendar)) {
            sample.times.push_back(time->value);
            sample.records.push_back(fieldsOfLine(line));
        } else if (fieldOfLine(line, "type") != "Metric") { // k6 declares each metric on a line of its own.
            ++sample.linesWithoutTime;
        }
    });
    return sample;
}

/// The usual gap, if it is a second or more and nearly every line keeps to it. Measurements do, and requests do not.
std::optional<Seconds> steadyStep(const std::vector<double>& times) {
    std::vector<double> gaps;
    for (std::size_t index = 1; index < times.size(); ++index)
        gaps.push_back(std::abs(times[index] - times[index - 1]));
    if (gaps.size() < 2)
        return std::nullopt;
    std::ranges::sort(gaps);
    const double usual = gaps[gaps.size() / 2];
    const bool isSteady = gaps[gaps.size() / 10] > usual * 0.95 && gaps[gaps.size() * 4 / 5] < usual * 1.05;
    return isSteady && usual > 0.95 ? std::optional(Seconds{usual}) : std::nullopt;
}

std::optional<std::string> trafficFieldOf(const LogRecord& record) {
    for (const auto& [name, value] : record) {
        const Words words(name);
        if (namesTraffic(words) && !describesOneRequest(words) && readNumber(value))
            return name;
    }
    return std::nullopt;
}

/// Lines that each hold a measurement, such as {"time": "…", "rps": 50}.
TrafficFile readLoggedSeries(const Source& source, const std::string& field) {
    const auto read = [&](Calendar& calendar) {
        TrafficSeries series{.name = field};
        if (const std::optional<Seconds> period = ratePeriodIn(Words(field)))
            series.meaning = {ValueMeaning::Kind::Rate, *period};
        forEachLogLine(source, [&](std::string_view line) {
            const std::optional<Seconds> time = timeInLine(line, calendar);
            const std::optional<double> value = leadingNumber(fieldOfLine(line, field));
            if (time && value)
                series.samples.push_back({*time, *value});
        });
        return series;
    };
    return trafficOfSeries({Calendar::readWith(source, read)}, source);
}

TrafficFile readLoggedRequests(const Source& source, const RequestFilter& filter) {
    std::size_t linesWithoutTime = 0;
    const auto read = [&](Calendar& calendar) {
        std::vector<double> times;
        RequestFilter records = filter;
        linesWithoutTime = 0;
        forEachLogLine(source, [&](std::string_view line) {
            const std::optional<Seconds> time = timeInLine(line, calendar);
            if (!time)
                ++linesWithoutTime;
            else if (filter.field().empty() || records.accepts(fieldOfLine(line, filter.field())))
                times.push_back(time->value);
        });
        return times;
    };
    TrafficFile file = trafficOfRequests(Calendar::readWith(source, read), source);
    filter.explain(file.notes);
    if (filter.field().empty())
        file.notes.push_back(phrase("Every line with a time counts as one request, so filter out other lines first."));
    if (filter.field().empty() && linesWithoutTime > 0)
        file.notes.push_back(phrase("Lines with no time are left out: {}.", linesWithoutTime));
    return file;
}

} // namespace

bool isLineLog(std::string_view text) {
    const LogSample sample = logSampleOf(text.substr(0, 1U << 15U));
    return sample.times.size() >= 2 && sample.times.size() > sample.linesWithoutTime;
}

TrafficFile readLineLog(const Source& source) {
    const LogSample sample = logSampleOf(source.text);
    const std::optional<Seconds> step = steadyStep(sample.times);
    if (step && !RequestFilter::isLoadTest(sample.records)) {
        if (const std::optional<std::string> field = trafficFieldOf(sample.records.front())) {
            const bool isRate = ratePeriodIn(Words(*field)) && !source.hasAnswer(Doubt::Values);
            if (isRate || askMeaning(source, *field, true).kind != ValueMeaning::Kind::Request)
                return readLoggedSeries(source, *field);
        } else if (*step >= Seconds{5}) {
            std::ignore = source.ask(
                {Doubt::Values,
                 phrase("Its lines are {:.0f} s apart, as measurements are. If they hold rates or counts, save them as "
                        "a table with the columns \"time\" and \"requests\", and times like 2024-01-31 14:05:00.",
                        step->value),
                 {{"requests", phrase("each line is one request")}}});
        }
    }
    return readLoggedRequests(source, RequestFilter(sample.records, source));
}

} // namespace inferplan

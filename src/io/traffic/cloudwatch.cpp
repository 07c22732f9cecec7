#include "i18n/phrase.h"
#include "io/json/reader.h"
#include "io/table/words.h"
#include "io/traffic/calendar.h"
#include "io/traffic/series.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace inferplan {
namespace {

Seconds cloudWatchTime(const JsonValue& written) {
    if (written.type() == JsonType::Number)
        return sinceEpoch(written.number()).value_or(Seconds{written.number()});
    const std::optional<WrittenTime> time = readTime(written.text());
    if (!time || !time->dayFirst || time->isAmbiguous())
        written.fail(phrase("\"{}\" is not a time like 2024-01-31T14:05:00Z.", excerpt(written.text())));
    return *time->dayFirst;
}

/// From get-metric-statistics, which names the statistic and the unit.
TrafficSeries seriesOfStatistics(const JsonValue& answer, const Source& source) {
    TrafficSeries series{.name = answer.valueOr<std::string>("Label", "Datapoints")};
    for (const JsonValue& point : answer.at("Datapoints").items()) {
        const auto unit = point.valueOr<std::string>("Unit", "None");
        const bool isRate = unit == "Count/Second";
        if (!isRate && unit != "Count" && unit != "None")
            source.refuse(
                phrase("Its unit is {}, so it is not traffic. Export a metric such as RequestCount.", excerpt(unit)));
        const std::string_view statistic = isRate ? "Average" : "Sum";
        if (!point.find(statistic))
            source.refuse(
                phrase("Only the {0} of this metric is traffic. Export it with --statistics {0}.", statistic));
        series.samples.push_back({cloudWatchTime(point.at("Timestamp")), point.at(statistic).number()});
        series.meaning = {isRate ? ValueMeaning::Kind::Rate : ValueMeaning::Kind::Count};
    }
    return series;
}

/// From get-metric-data, which names neither.
TrafficSeries seriesOfResult(const JsonValue& result) {
    TrafficSeries series{.name = result.valueOr("Label", result.valueOr<std::string>("Id", ""))};
    const std::vector<JsonValue> times = result.at("Timestamps").items();
    const std::vector<JsonValue> values = result.at("Values").items();
    if (times.size() != values.size())
        result.fail(phrase("It has {} timestamps but {} values.", times.size(), values.size()));
    for (std::size_t index = 0; index < times.size(); ++index)
        series.samples.push_back({cloudWatchTime(times[index]), values[index].number()});

    // These metrics record a 1 for each request, so only their sum can be a larger whole number.
    if (Words(series.name).isAny({"request count", "invocations"}) && allWhole(series.samples) &&
        std::ranges::any_of(series.samples, [](const TrafficSample& sample) { return sample.value > 1; }))
        series.meaning = {ValueMeaning::Kind::Count};
    return series;
}

/// CloudWatch's times lie on a grid, so the period shows even when no two busy periods are neighbours.
std::optional<Seconds> commonPeriod(const TrafficSeries& series) {
    long long period = 0;
    for (const TrafficSample& sample : series.samples) {
        const double distance = std::abs((sample.time - series.samples.front().time).value);
        period = std::gcd(period, std::llround(std::min(distance, 1e12)));
    }
    // Only high-resolution metrics have a period that is not whole minutes, and their gaps give it.
    return period > 0 && period % 60 == 0 ? std::optional(Seconds{static_cast<double>(period)}) : std::nullopt;
}

} // namespace

bool isCloudWatchJson(std::string_view text) {
    return isJsonWithKeys(text, {"MetricDataResults"}) || isJsonWithKeys(text, {"Datapoints"});
}

TrafficFile readCloudWatchJson(const Source& source) {
    const JsonDocument document(source.text, source.origin);
    const JsonValue answer = document.root();
    bool incomplete = answer.find("NextToken").has_value();
    std::vector<TrafficSeries> all;
    if (answer.find("Datapoints"))
        all.push_back(seriesOfStatistics(answer, source));
    for (const JsonValue& result : answer.itemsAt("MetricDataResults")) {
        all.push_back(seriesOfResult(result));
        incomplete = incomplete || result.valueOr<std::string>("StatusCode", "Complete") != "Complete";
    }
    // Results that were asked for together may each have a period of their own.
    const std::optional<Seconds> period = all.size() == 1 ? commonPeriod(all.front()) : std::nullopt;
    TrafficFile file = trafficOfSeries(std::move(all), source, period);
    if (incomplete)
        file.notes.push_back(phrase("CloudWatch marks this export as incomplete, so the true peak may be missing."));
    return file;
}

} // namespace inferplan

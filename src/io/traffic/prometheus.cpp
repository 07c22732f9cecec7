#include "i18n/phrase.h"
#include "io/json/reader.h"
#include "io/table/numbers.h"
#include "io/traffic/series.h"

#include <algorithm>

namespace inferplan {
namespace {

/// How many series have each "label=value".
using LabelCounts = std::map<std::string, std::size_t>;

std::string labelText(const JsonValue& label) {
    return std::string(label.key()) + "=" + label.text();
}

/// Only the labels that tell the series apart.
std::string differingLabels(const JsonValue& labels, const LabelCounts& counts, std::size_t series) {
    std::string differing;
    for (const JsonValue& label : labels.fields()) {
        if (label.key() != "__name__" && counts.at(labelText(label)) < series)
            differing += (differing.empty() ? "" : ",") + labelText(label);
    }
    return differing;
}

/// rate() and increase() both drop the metric's name, so only a raw counter can be told from its answer.
bool isRawCounter(const std::string& metric, const std::vector<TrafficSample>& samples) {
    constexpr std::size_t enoughToJudge = 10;
    if (metric.empty() || mentions(metric, ":")) // A colon marks a recording rule, which is usually a rate.
        return false;
    const bool namedAsCounter =
        metric.ends_with("_total") || metric.ends_with("_count") || metric.ends_with("_success");
    return (namedAsCounter && std::ranges::is_sorted(samples, {}, &TrafficSample::value)) ||
           ((namedAsCounter || samples.size() >= enoughToJudge) && looksLikeRunningTotal(samples));
}

TrafficSeries prometheusSeries(const JsonValue& result, const std::string& labels) {
    const auto metric = result.at("metric").valueOr<std::string>("__name__", "");
    TrafficSeries series{.name = metric.empty() || labels.empty() ? metric + labels : metric + "{" + labels + "}"};
    if (series.name.empty())
        series.name = "values";
    for (const JsonValue& entry : result.at("values").items()) {
        const std::vector<JsonValue> pair = entry.items();
        if (pair.size() != 2)
            entry.fail(phrase("This should be a time and a value."));
        const std::string text =
            pair[1].type() == JsonType::Text ? pair[1].text() : fmt::format("{}", pair[1].number());
        const std::optional<WrittenNumber> number = readNumber(text);
        if (number && number->withPoint && number->unit.empty() && !mentions(text, ","))
            series.samples.push_back({Seconds{pair[0].number(0, 1e11)}, *number->withPoint});
        else if (isMissingValue(text))
            series.missing.push_back({pair[0].number(0, 1e11)});
        else
            pair[1].fail(phrase("\"{}\" is not a number.", excerpt(text)));
    }
    if (isRawCounter(metric, series.samples))
        series.meaning = {ValueMeaning::Kind::RunningTotal};
    return series;
}

} // namespace

bool isPrometheusJson(std::string_view text) {
    return isJsonWithKeys(text, {"resultType"}) || isJsonWithKeys(text, {"status", "errorType"});
}

TrafficFile readPrometheusJson(const Source& source) {
    const JsonDocument document(source.text, source.origin);
    if (const std::optional<JsonValue> error = document.root().find("error"))
        source.refuse(phrase("Prometheus answered with an error: {}", excerpt(error->text())));
    const JsonValue data = document.root().find("data").value_or(document.root());
    if (!equalsIgnoringCase(data.at("resultType").text(), "matrix"))
        source.refuse(phrase("This answer is for one instant. Ask Prometheus's /api/v1/query_range instead."));
    const std::vector<JsonValue> results = data.at("result").items();
    if (results.empty())
        source.refuse(phrase("The query matched no series. Check its metric, labels and range of time."));

    LabelCounts counts;
    for (const JsonValue& result : results) {
        for (const JsonValue& label : result.at("metric").fields())
            ++counts[labelText(label)];
    }
    std::vector<TrafficSeries> all;
    all.reserve(results.size());
    for (const JsonValue& result : results)
        all.push_back(prometheusSeries(result, differingLabels(result.at("metric"), counts, results.size())));
    return trafficOfSeries(std::move(all), source);
}

} // namespace inferplan

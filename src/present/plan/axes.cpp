#include "present/plan/axes.h"

#include "core/units/currencysign.h"
#include "i18n/phrase.h"
#include "present/format.h"

namespace inferplan {

Axis peakRateAxis(const Scenario& scenario) {
    const std::string unit = plural(scenario.model.item) + "/s";
    return {.title = phrase("Peak traffic ({})", unit), .unit = unit};
}

Axis targetLatencyAxis(const Scenario& scenario) {
    return {
        .title = phrase("{} (ms)", formatPercentile(scenario.target.percentile)), .unit = "ms", .logarithmic = true};
}

Axis moneyAxis(std::string title, const Currency& currency) {
    return {.title = std::move(title),
            .notation = Notation::Dollars,
            .logarithmic = true,
            .currencySign = currencySign(currency)};
}

Guide latencyTargetGuide(const Scenario& scenario, Guide::Across across) {
    const Seconds target = scenario.target.latency;
    return {across, inMilliseconds(target), {}, phrase("target {}", formatTime(target)), Role::Limit};
}

} // namespace inferplan

#include "present/traffic/replaywarnings.h"

#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"
#include "present/traffic/replaytext.h"

#include <algorithm>

namespace inferplan {

std::optional<Warning> missInReplay(const Scenario& scenario, const Option& option, const Replay& played) {
    if (played.meetsTarget || !option.meetsTarget())
        return std::nullopt;
    const RequestCounts& counts = played.timeline.counts;
    const std::string side = displayName(option.side);
    return Warning{std::string(replayMissId), Severity::Problem, option.side,
                   phrase("In a replay of {}, {} misses the target: {} of requests are late or dropped.",
                          formatTime(played.timeline.period.length()),
                          scenario.replay.autoscaler.enabled ? phrase("the autoscaled {} fleet", side)
                                                             : phrase("the {} fleet", side),
                          formatShare(static_cast<double>(counts.missed()) / static_cast<double>(counts.requests))),
                   replayFault(scenario, played)};
}

std::optional<Warning> autoscalingWarning(const Scenario& scenario, const Comparison& comparison,
                                          const std::optional<AutoscaledBill>& bill) {
    if (!isAutoscaled(scenario, comparison) || comparison.autoscaledPerMonth)
        return std::nullopt;
    const Option& option = comparison.side(*comparison.recommended)->option;
    const auto leftOut = [&option](const std::string& why, const std::string& fix) {
        return Warning{std::string(autoscalingLeftOutId), Severity::Caution, option.side,
                       phrase("The monthly sum is for a fixed fleet, since {}.", why), fix};
    };
    if (!bill)
        return leftOut(phrase("the autoscaler is still being replayed"), phrase("Its cost follows."));
    if (!bill->replay) {
        return leftOut(phrase("the traffic is too large to replay with the autoscaler"),
                       phrase("Replay a day, or one region's share of the traffic."));
    }
    std::optional<Warning> miss = missInReplay(scenario, option, *bill->replay);
    if (!miss) {
        return leftOut(
            phrase("a replay of {} cannot stand for a month of autoscaling", formatTime(bill->replay->wholeDuration)),
            phrase("Replay a whole day, or the whole recording."));
    }
    miss->text = joined({miss->text, phrase("The monthly sum is therefore for a fixed fleet.")}, " ");
    return miss;
}

void addReplayWarning(std::vector<Warning>& warnings, std::optional<Warning> warning) {
    if (!warning)
        return;
    const auto place = std::ranges::lower_bound(warnings, warning->severity, {}, &Warning::severity);
    warnings.insert(place, std::move(*warning));
}

} // namespace inferplan

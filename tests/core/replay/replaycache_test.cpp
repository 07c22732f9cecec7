#include "core/replay/replaycache.h"
#include "support/planning.h"

#include <gtest/gtest.h>

#include <future>

namespace inferplan {
namespace {

TEST(ReplayCache, PlaysOnceForEveryCallerUntilTheScenarioChanges) {
    Scenario scenario = referenceScenario();
    scenario.replay.duration = hours(6);
    const Option option = sideOption(scenario, Side::Gpu);
    ReplayCache cache;
    auto other = std::async(std::launch::async, [&] { return cache.play(scenario, option); });
    const auto played = cache.play(scenario, option);
    EXPECT_EQ(other.get(), played);

    scenario.name = "Another title";
    scenario.report.author = "Ada";
    EXPECT_EQ(cache.play(scenario, option), played);

    scenario.replay.duration = hours(1);
    std::stop_source cancelled;
    cancelled.request_stop();
    EXPECT_THROW(static_cast<void>(cache.play(scenario, option, {cancelled.get_token()})), Cancelled);
    EXPECT_EQ(cache.play(scenario, option)->wholeDuration, hours(1));
}

} // namespace
} // namespace inferplan

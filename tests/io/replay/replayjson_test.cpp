#include "core/text/inputerror.h"
#include "io/builtin/builtin.h"
#include "io/scenario/scenariofile.h"
#include "io/traffic/growth.h"

#include <gmock/gmock.h>

namespace inferplan {
namespace {

Scenario withReplayText(const std::string& replay) {
    return parseScenario(R"({"model": "resnet50", "traffic": {"peak_per_s": 60}, "replay": )" + replay + "}", "s.json",
                         builtinCatalog());
}

bool survivesSaving(const Scenario& scenario) {
    return parseScenario(scenarioToJson(scenario), "saved.json", builtinCatalog()) == scenario;
}

TEST(ReplaySection, ReadsAndKeepsEveryField) {
    const Scenario scenario = withReplayText(R"({
        "duration_s": 7200, "side": "cpu", "start_up_s": 90.5, "spot_share": 0.25, "commitment": "3y",
        "autoscaler": {"min_machines": 3, "max_machines": 9, "metric": "queue-time", "target_load": 0.7,
                       "target_queue_ms": 12.3, "scale_down_window_s": 60, "metric_window_s": 45,
                       "min_gateways": 4, "max_gateways": 7},
        "events": [{"kind": "machine-lost", "machines": 2}, {"kind": "spot-reclaimed", "at_s": 0},
                   {"kind": "surge", "at_s": 600, "factor": 1.5, "duration_s": 45}],
        "recording": {"name": "by hand", "step_s": 60, "rates_per_s": [10, null, 30, 20]}})");
    const ReplaySettings& settings = scenario.replay;
    const ReplaySettings expected{ReplayTraffic::Recorded,
                                  settings.recording,
                                  hours(2),
                                  Side::Cpu,
                                  {true, 3, 9, ScalingMetric::QueueTime, 0.7, milliseconds(12.3), {60}, {45}, 4, 7},
                                  {90.5},
                                  {{.kind = IncidentKind::MachineLost, .machines = 2},
                                   {IncidentKind::SpotReclaimed, Seconds{}},
                                   {IncidentKind::Surge, Seconds{600}, 1, 1.5, {45}}},
                                  0.25,
                                  3};
    EXPECT_TRUE(settings == expected);
    EXPECT_EQ(settings.recording.data->mean.value, 20);
    EXPECT_EQ(growthOf(scenario), 2);
    EXPECT_TRUE(survivesSaving(scenario));
}

TEST(DeploymentSection, KeepsEveryField) {
    Scenario scenario = referenceScenario();
    scenario.deployment = {"s3://models/photos", "triton:1", "resize:2", "http://prometheus:9090", true, "ids=int64"};
    EXPECT_TRUE(survivesSaving(scenario));
}

TEST(ReplaySection, KeepsALogAndWritesItsGapsOnce) {
    std::vector<double> times(3000);
    ArrivalStream({}, {7}).fill(times);
    Scenario scenario = referenceScenario();
    applyRecording(scenario, recordingOfRequests("log \"1\".csv", times), 3);
    EXPECT_TRUE(survivesSaving(scenario));
    const std::string text = scenarioToJson(scenario);
    EXPECT_EQ(text.find("gaps_s"), text.rfind("gaps_s"));
    scenario.traffic.pattern = {};
    EXPECT_TRUE(survivesSaving(scenario));
}

TEST(ReplaySection, NamesTheFieldAtFault) {
    const struct {
        const char* text;
        const char* field;
    } cases[] = {
        {R"({"traffic": "recorded"})", "replay.traffic"},
        {R"({"duration_s": 0})", "replay.duration_s"},
        {R"({"startup_s": 5})", "start_up_s"},
        {R"({"autoscaler": {"min_machines": 5, "max_machines": 4}})", "replay.autoscaler.min_machines"},
        {R"({"autoscaler": {"min_gateways": 5, "max_gateways": 4}})", "replay.autoscaler.min_gateways"},
        {R"({"autoscaler": {"metric_window_s": 1}})", "replay.autoscaler.metric_window_s"},
        {R"({"autoscaler": {"target_load": 60}})", "replay.autoscaler.target_load"},
        {R"({"events": [{"kind": "flood"}]})", "replay.events[0].kind"},
        {R"({"recording": {"name": "", "step_s": 1, "rates_per_s": [0, null]}})", "replay.recording.rates_per_s"},
        {R"({"recording": {"name": "", "step_s": 0, "rates_per_s": [1]}})", "replay.recording.step_s"},
        {R"({"recording": {"name": "", "step_s": 1, "rates_per_s": [2], "log": {"requests": 2, "span_s": 1,
             "busiest_minute_per_s": 1, "burstiness": 0, "gaps_s": [0]}}})",
         "replay.recording.log"},
    };
    for (const auto& row : cases) {
        EXPECT_THAT([&row] { (void)withReplayText(row.text); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(row.field)))
            << row.text;
    }
}

} // namespace
} // namespace inferplan

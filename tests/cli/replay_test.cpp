#include "io/builtin/builtin.h"
#include "io/files/files.h"
#include "io/scenario/scenariofile.h"
#include "support/runcli.h"

#include <gmock/gmock.h>

namespace inferplan {
namespace {

using ::testing::HasSubstr;

std::string replayScratch(const std::string& name) {
    return testing::TempDir() + "inferplan-replay-" + name;
}

TEST(ReplayCommand, PlaysTheSurgeExample) {
    const CliRun run = runCli("replay --example surge --json");
    ASSERT_EQ(run.status, 0) << run.err;
    const auto json = run.json();
    EXPECT_NEAR(json["max_backlog"].get<double>(), 314'500, 3000);
    EXPECT_NEAR(json["max_backlog_work_s"].get<double>(), 132, 1.5);
    EXPECT_EQ(json["requests"].get<int>(), json["served"].get<int>() + json["dropped"].get<int>());
    EXPECT_EQ(json["min_machines"], 2);
    EXPECT_EQ(json["meets_target"], false);
}

TEST(ReplayCommand, CostsADayOfTheReferenceServiceWithItsGateways) {
    const auto json = runCli("replay --json").json();
    EXPECT_NEAR(json["requests"].get<double>(), 116 * 86'400, 15'000);
    EXPECT_NEAR(json["usd"].get<double>(), 1.392 * 24, 1e-6);
    EXPECT_EQ(json["late"], 0);
}

TEST(ReplayCommand, OfTheConstantPeakAgreesWithThePlan) {
    for (const char* flags :
         {"--side gpu", "--side cpu --rate 40 --latency-ms 400", "--side gpu --arrivals even",
          "--side gpu --rate 150 --preprocess-on same", "--side gpu --arrivals bursts --rate 150"}) {
        const CliRun run = runCli(std::string("replay --json --spare 0 --pattern constant --duration 2h ") + flags);
        const auto json = run.json();
        const auto planned = json["plan"]["latency_ms"].get<double>();
        EXPECT_NEAR(json["latency_ms"].get<double>(), planned, planned * 0.1) << flags;
    }
}

TEST(ReplayCommand, SavesItsFlagsInTheScenario) {
    const std::string path = replayScratch("flags.json");
    const CliRun run = runCli("replay --duration 2min --side gpu --start-up-s 45 --min-machines 3 --max-machines 7 "
                              "--target-queue-ms 20 --scale-down-s 60 --spot-share 25% --commitment 3y "
                              "--event surge,at=0:01,factor=1.5,for=30s --event machine-lost,machines=2,at=peak --save",
                              {path});
    ASSERT_EQ(run.status, 0) << run.err;
    const ReplaySettings expected{
        ReplayTraffic::Daily,
        {},
        Seconds{120},
        Side::Gpu,
        {true, 3, 7, ScalingMetric::QueueTime, 0.6, milliseconds(20), {60}},
        {45},
        {{IncidentKind::Surge, Seconds{60}, 1, 1.5, {30}}, {IncidentKind::MachineLost, std::nullopt, 2}},
        0.25,
        3};
    EXPECT_TRUE(loadScenario(path, builtinCatalog()).replay == expected);
    EXPECT_THAT(run.out, HasSubstr("2 servers lost, and replaced after 45 s"));
    EXPECT_THAT(runCli("replay --fixed --no-events", {path}).out,
                AllOf(HasSubstr("is fixed at 2"), Not(HasSubstr("lost,"))));
}

TEST(ReplayCommand, PlaysAndPlansForAFileOfTraffic) {
    const std::string path = replayScratch("log.csv");
    std::string log = "timestamp\n";
    for (int second = 10; second <= 50; ++second)
        log += "2025-03-01T12:00:" + std::to_string(second) + ".250Z\n";
    writeFileAtomically(path, log);
    EXPECT_EQ(runCli("replay --json --traffic", {path}).json()["requests"], 41);

    const std::string saved = replayScratch("grown.json");
    ASSERT_EQ(runCli("plan --instance g4dn.xlarge --growth 100 --traffic", {path, "--save", saved}).status, 0);
    EXPECT_NEAR(loadScenario(saved, builtinCatalog()).traffic.peak.value, 100 * 41.0 / 40, 1e-6);
}

TEST(ReplayCommand, WritesItsSeriesAsCsv) {
    const std::string path = replayScratch("series.csv");
    ASSERT_EQ(runCli("replay --pattern constant --arrivals even --duration 10s --csv", {path}).status, 0);
    const std::string csv = readFile(path, Bytes{1e6});
    EXPECT_THAT(csv, testing::StartsWith("time_s,rate_per_s,capacity_per_s,machines,"));
    EXPECT_THAT(csv, HasSubstr("\n9,500,"));
    EXPECT_EQ(std::ranges::count(csv, '\n'), 11);
}

TEST(ReplayCommand, SaysWhatIsWrongWithItsFlags) {
    const struct {
        const char* flags;
        const char* message;
    } cases[] = {
        {"--duration 24", "with its unit"},
        {"--duration 3weeks", "--duration"},
        {"--event flood", "machine-lost"},
        {"--event surge,machines=2", "factor"},
        {"--event surge,factor=-1", "factor="},
        {"--event machine-lost,at", "at="},
        {"--pattern recorded", "--traffic"},
        {"--fixed --target-load 0.5", "--fixed"},
        {"--min-machines 5 --max-machines 2", "above"},
        {"--min-gateways 5 --max-gateways 2", "--max-gateways"},
        {"--rate 10000000 --duration 1s", "5000 machines"},
        {"--rate 100000 --duration 7d", "2 billion"},
        {"--event surge,factor=1000 --event surge,factor=1000", "surges"},
    };
    for (const auto& row : cases) {
        const CliRun run = runCli(std::string("replay ") + row.flags);
        EXPECT_EQ(run.status, 2) << row.flags;
        EXPECT_THAT(run.err, HasSubstr(row.message)) << row.flags;
    }
}

} // namespace
} // namespace inferplan

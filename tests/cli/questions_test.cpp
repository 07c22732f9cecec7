#include "support/runcli.h"
#include "support/scratchfolder.h"

#include <gmock/gmock.h>

#include <fstream>

namespace inferplan {
namespace {

TEST(Questions, TodaysFleetIsComparedHoweverItIsTyped) {
    for (const char* typed : {"4xg5.xlarge", "4 x G5.XLARGE", "4×g5.xlarge"}) {
        const nlohmann::json plan = runCli("plan --json --top 0 --today", {typed}).json();
        EXPECT_NEAR(plan["today"]["max_rate_per_s"].get<double>(), 800, 1e-6) << typed;
        EXPECT_NEAR(plan["saving_usd_per_month"].get<double>(), 1921.36, 0.005) << typed;
        EXPECT_THAT(plan["summary"].get<std::string>(), testing::HasSubstr("$1,921 less than today"));
    }
    const nlohmann::json same = runCli("plan --json --top 0 --today 2xc6i.xlarge+2xg4dn.xlarge").json();
    EXPECT_EQ(same["today"]["latency_ms"], same["gpu"]["latency_ms"]);
    EXPECT_EQ(same["today"]["max_rate_per_s"], same["gpu"]["max_rate_per_s"]);
}

TEST(Questions, ADeadlineGivesTheCostAndTheTimeOfARun) {
    const nlohmann::json gpu =
        runCli("plan --json --top 0 --items 50e6 --deadline 6h --preprocess-ms 0 --start-up-s 0").json()["gpu"];
    EXPECT_NEAR(gpu["usd_per_run"].get<double>(), 6.13, 0.005);
    EXPECT_NEAR(gpu["run_hours"].get<double>(), 50e6 / 1192.25 / 2 / 3600, 0.001);
}

TEST(Questions, ABudgetIsInTheScenariosCurrency) {
    // The smallest GPU fleet costs $1,016, which is 935 euros.
    const std::string plan = "plan --json --top 0 --budget-per-month 1000";
    EXPECT_TRUE(runCli(plan).json()["gpu"].is_null());
    EXPECT_NEAR(runCli(plan + " --currency EUR --exchange-rate 0.92").json()["gpu"]["usd_per_month"].get<double>(),
                1016.16, 1e-6);
}

TEST(Questions, AreSavedAsAskedAndGiveTheSameAnswerAgain) {
    const ScratchFolder folder;
    const std::string file = (folder.path() / "asked.json").string();
    for (const std::string flags :
         {"--new", "--budget-per-month 2500 --today 3xg5.xlarge", "--items 1e7 --deadline 90min --today 3xg5.xlarge"}) {
        const nlohmann::json first = runCli("plan --json --top 0 " + flags, {"--save", file}).json();
        EXPECT_EQ(runCli("plan --json --top 0", {file}).json(), first) << flags;
        EXPECT_EQ(runCli("plan --json --top 0 --question size", {file}).json()["preprocess_vcpus"], 3) << flags;
        EXPECT_EQ(runCli("replay --duration 60s --json", {file}).status, 0) << flags;
    }
}

TEST(Questions, AFileWithEachOfTheirFieldsOpensWhole) {
    const char* const fixture = "fixtures/format1-questions/scenario.json";
    const ScratchFolder folder;
    const std::string saved = (folder.path() / "saved.json").string();
    ASSERT_EQ(runCli("plan --top 0", {fixture, "--save", saved}).status, 0);
    const nlohmann::json written = nlohmann::json::parse(std::ifstream(saved)).flatten();
    const nlohmann::json given = nlohmann::json::parse(std::ifstream(fixture)).flatten();
    for (const auto& [key, value] : given.items())
        EXPECT_EQ(written.value(key, nlohmann::json()), value) << key;
}

/// Each of these servers costs $100 a month to run, and a written-off purchase would add $250.
TEST(Questions, ServersThatAreOwnedAlreadyAreKeptAndNeverBoughtAgain) {
    const ScratchDataFolder ownCatalog;
    ASSERT_EQ(runCli("prices add-machine rack --like g4dn.2xlarge --purchase-usd 12000 --years 4 --watts 500 "
                     "--usd-per-kwh 0.1 --upkeep-usd-per-month 63.5")
                  .status,
              0);
    const std::pair<const char*, const char*> cases[] = {
        {"--today 4xrack", "Keep today's 4 × rack, which cost $400 a month to run: renting 2 × g4dn.xlarge + 2 × "
                           "c6i.xlarge would cost $1,016."},
        {"--today 12xrack", "$184 less than running today's servers"},
        {"--today 2xrack --provider own", "nothing needs buying"},
        {"--today 4xrack --provider own", "2 × rack would be enough"},
        {"--today 1xrack --provider own", "The purchase takes $12,000 up front"},
        {"--today 4xg5.xlarge --provider own",
         "Owning takes $24,000 up front and $200 a month to run, and pays back in 9 months."},
    };
    for (const auto& [flags, says] : cases)
        EXPECT_THAT(runCli(std::string("plan --json --top 0 ") + flags).json()["summary"].get<std::string>(),
                    testing::HasSubstr(says));
}

TEST(Questions, WarnOfWhatTheirAnswerHides) {
    const std::pair<const char*, const char*> cases[] = {
        {"--items 50e6 --deadline 6h --preprocess-ms 0", "tight-deadline"}, // 5.91 h leaves less than the 10 % range.
        {"--gpu-instance g5g.xlarge", "arm-cpus"},
        {"--gateway c6i.4xlarge", "cheaper-proven-option"},
        {"--rate 0.1", "idle-preprocessing"},
        {"--rate 5000 --cpu-instance c6i.xlarge", "many-machines"},
    };
    const auto warns = [](const std::string& flags, const char* id) {
        const nlohmann::json warnings = runCli("plan --json --top 0 " + flags).json()["warnings"];
        return std::ranges::any_of(warnings, [id](const nlohmann::json& warning) { return warning["id"] == id; });
    };
    for (const auto& [flags, id] : cases) {
        EXPECT_TRUE(warns(flags, id)) << flags;
        EXPECT_FALSE(warns("--new --model bert_large_384 --rate 300", id)) << id;
    }
}

TEST(Questions, ThatAreIncompleteOrMistypedAreRefusedWithTheFix) {
    const std::pair<const char*, const char*> cases[] = {
        {"--today g5.xlarge", "4xg5.xlarge"},
        {"--today 0xg5.xlarge", "--today"},
        {"--today 4xg5", "whole family"},
        {"--today 4xg5.xlarg", "g5.xlarge"},
        {"--today 2xg5.xlarge+2xg4dn.xlarge", "not such a pair"},
        {"--today 2xg4dn.xlarge --today-precision fp8", "cannot run fp8"},
        {"--today-pricing spot", "Add --today"},
        {"--items 5e6", "--deadline 6h"},
        {"--items 5e6 --deadline 6", "its unit"},
        {"--items 5e6 --deadline 6h --budget-per-month 100", "--budget-per-month"},
        {"--question carry", "--today or --budget-per-month"},
    };
    for (const auto& [flags, says] : cases) {
        const CliRun run = runCli(std::string("plan ") + flags);
        EXPECT_EQ(run.status, 2) << flags;
        EXPECT_THAT(run.err, testing::HasSubstr(says)) << flags;
    }
}

} // namespace
} // namespace inferplan

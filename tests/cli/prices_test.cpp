#include "support/fixtures.h"
#include "support/runcli.h"

#include <gmock/gmock.h>

namespace inferplan {
namespace {

using testing::HasSubstr;

class PricesCommand : public testing::Test {
protected:
    static double priceOf(const std::string& words) { return runCli("catalog --json " + words).json()["usd_per_hour"]; }

    static void expectDone(const std::string& line, const std::vector<std::string>& more = {}) {
        const CliRun run = runCli(line, more);
        EXPECT_EQ(run.status, 0) << line << ": " << run.err;
    }

    const ScratchDataFolder folder;
    const std::string table = fixture("prices/table.csv").string();
    const std::string owned = " --like g4dn.4xlarge --purchase-usd 8760 --years 4 --watts 500 --usd-per-kwh 0.2";
};

TEST_F(PricesCommand, PreviewsByDefaultAndLeavesFlaggedRowsOut) {
    const CliRun preview = runCli("prices refresh", {table});
    EXPECT_THAT(preview.out, HasSubstr("far above the catalog's price"));
    EXPECT_THAT(preview.out, HasSubstr("x9z.large"));
    EXPECT_FALSE(std::filesystem::exists(folder.pathOf("user-catalog.json")));

    const double listed = priceOf("g6.xlarge");
    expectDone("prices --apply", {table});
    EXPECT_EQ(priceOf("g4dn.xlarge"), 0.48);
    EXPECT_EQ(priceOf("c6i.xlarge --region eu-west-1 --pricing spot"), 0.07);
    EXPECT_EQ(priceOf("g6.xlarge"), listed);
    expectDone("prices refresh --apply --include g6.xlarge@us-east-1", {table});
    EXPECT_EQ(priceOf("g6.xlarge"), 7.5);
}

TEST_F(PricesCommand, SetsDiscountsAndResets) {
    expectDone("prices set g4dn.xlarge $0.40 --date 2026-09-01");
    expectDone("prices discount AWS 10%");
    EXPECT_EQ(priceOf("g4dn.xlarge"), 0.4);
    EXPECT_DOUBLE_EQ(priceOf("c6i.xlarge"), 0.153);
    EXPECT_EQ(runCli("plan --instance g4dn.xlarge --json").json()["gpu"]["price_date"], "2026-09-01");
    EXPECT_THAT(runCli("prices").out, HasSubstr("10% off AWS"));
    expectDone("prices reset g4dn");
    EXPECT_DOUBLE_EQ(priceOf("g4dn.xlarge"), 0.526 * 0.9);
    expectDone("prices reset --all");
    EXPECT_EQ(priceOf("g4dn.xlarge"), 0.526);
}

TEST_F(PricesCommand, AScenarioGivesTheSamePlanOnAColleaguesMachine) {
    expectDone("prices add-gpu lab --like t4 --fp16-tflops 80");
    expectDone("prices add-machine <b>=rack</b> --gpu lab" + owned);
    expectDone("prices discount aws 10");
    const std::string saved = folder.pathOf("plan.json");
    const nlohmann::json mine =
        runCli("plan --json --provider any --gpu-instance <b>=rack</b> --preprocess-on same --save", {saved}).json();
    EXPECT_EQ(mine["gpu"]["instance"], "<b>=rack</b>");
    EXPECT_DOUBLE_EQ(mine["gpu"]["usd_per_hour"].get<double>(), 0.35 * mine["gpu"]["count"].get<int>());
    EXPECT_EQ(runCli("plan --json", {saved}).err, "");
    EXPECT_THAT(runCli("plan --provider own").out, HasSubstr("Own 2 × <b>=rack</b>"));

    const ScratchDataFolder colleague;
    expectDone("prices discount aws 40");
    const std::string before = runCli("prices --json").out;
    const CliRun theirs = runCli("plan --json", {saved});
    EXPECT_EQ(theirs.json(), mine);
    EXPECT_THAT(theirs.err, HasSubstr("brings its own catalog"));
    EXPECT_EQ(runCli("prices --json").out, before);
    EXPECT_EQ(runCli("plan --my-catalog", {saved}).status, 2);
}

TEST_F(PricesCommand, TheAssumptionsSayWhichPricesAreTheUsersOwn) {
    expectDone("prices set g4dn.xlarge 0.4");
    expectDone("prices discount aws 10");
    const std::string text = runCli("plan --gpu-instance g4dn.xlarge --details").out;
    EXPECT_THAT(text, HasSubstr("Your own price"));
    EXPECT_THAT(text, HasSubstr("Your own discount of 10%"));
}

TEST_F(PricesCommand, AddsAMachineOfAnotherCloud) {
    expectDone("prices add-machine small --like g6.2xlarge --provider Nimbus --region north --usd-per-hour 0.5");
    const nlohmann::json plan = runCli("plan --json --provider nimbus").json();
    EXPECT_EQ(plan["gpu"]["region"], "north");
    expectDone("prices remove small");
    EXPECT_EQ(runCli("prices --json").json()["catalog"].size(), 1);
}

TEST_F(PricesCommand, OwnedServersAreNotSaidToBeOnDemand) {
    expectDone("prices add-machine rack" + owned);
    EXPECT_THAT(runCli("plan --provider own").out,
                testing::AllOf(HasSubstr("Own servers"), testing::Not(HasSubstr(", on demand"))));
}

TEST_F(PricesCommand, RefusesBadInputByItsCause) {
    const std::pair<std::string, const char*> cases[] = {
        {"sett g4dn.xlarge 1", "Did you mean set?"},
        {"set g4dn.xlarg 1", "g4dn.xlarge"},
        {"set g4dn.xlarge", "TYPE HOURLY_PRICE"},
        {"set g4dn.xlarge 0,4", "comma"},
        {"set g4dn.xlarge 0.4 --region us-east1", "us-east-1"},
        {"set g4dn.xlarge 0.4 --years 3", "does not go with"},
        {"discount aws 0.12", "12%"},
        {"discount aws 100", "99"},
        {"reset", "--all"},
        {"remove g4dn.xlarge", "You have no"},
        {"add-machine rack --like g4dn.xlarge --years 3", "--purchase-usd, --watts and --usd-per-kwh"},
        {"add-machine rack --gpu t44" + owned, "t4"},
        {"add-gpu lab", "--like"},
        {"missing.csv", "no such file"},
    };
    for (const auto& [words, message] : cases) {
        const CliRun run = runCli("prices " + words);
        EXPECT_EQ(run.status, 2) << words;
        EXPECT_THAT(run.err, HasSubstr(message)) << words;
    }
    EXPECT_FALSE(std::filesystem::exists(folder.pathOf("user-catalog.json")));
}

TEST_F(PricesCommand, ABrokenCatalogStopsAPlanRatherThanChangeItsPrices) {
    folder.write("user-catalog.json", "{\"discounts\": [");
    for (const char* line : {"plan", "prices reset --all"}) {
        const CliRun run = runCli(line);
        EXPECT_EQ(run.status, 2);
        EXPECT_THAT(run.err, HasSubstr("user-catalog.json"));
    }
}

} // namespace
} // namespace inferplan

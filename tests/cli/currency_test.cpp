#include "io/files/files.h"
#include "support/runcli.h"

#include <gmock/gmock.h>

namespace inferplan {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string inEuros = " --currency eur --exchange-rate 0.5";

TEST(CurrencyFlags, ConvertTheTextAndLeaveDollarKeysAlone) {
    const nlohmann::json plan = runCli("plan --json --instance g4dn.xlarge" + inEuros).json();
    EXPECT_EQ(plan["currency"], "EUR");
    EXPECT_EQ(plan["exchange_rate"], 0.5);
    EXPECT_NEAR(plan["gpu"]["usd_per_month"].get<double>(), 1016.16, 1e-6); // 2 x ($0.526 + $0.17) x 730 h.
    EXPECT_THAT(runCli("plan --instance g4dn.xlarge" + inEuros).out, HasSubstr("€508"));
    EXPECT_THAT(runCli("catalog g4dn.xlarge" + inEuros).out,
                testing::AllOf(HasSubstr("€0.263/h"), Not(HasSubstr("$"))));
}

TEST(CurrencyFlags, LeaveNoDollarInAnyText) {
    const ScratchDataFolder folder;
    runCli("prices discount aws 10");
    runCli("prices add-machine rack --like g4dn.4xlarge --purchase-usd 8760 --years 4 --watts 500 --usd-per-kwh 0.2");
    for (const char* line : {"plan --details --today 4xg5.xlarge --pricing 1y", "plan --details --provider own",
                             "plan --details --budget-per-month 900", "plan --details --items 50000000 --deadline 6h",
                             "replay --duration 30min --autoscale", "explain"}) {
        const CliRun run = runCli(line + inEuros);
        EXPECT_THAT(run.out, testing::AllOf(HasSubstr("€"), Not(testing::ContainsRegex("[$][0-9]"))))
            << line << run.err;
    }
}

TEST(CurrencyFlags, NeverAssumeARate) {
    const std::pair<const char*, const char*> cases[] = {
        {"plan --currency EUR", "needs --exchange-rate"},
        {"plan --exchange-rate 0.92", "needs a --currency"},
        {"plan --currency euro --exchange-rate 0.92", "three letters"},
        {"plan --currency EUR --exchange-rate 0", "--exchange-rate"},
        {"prices set g4dn.xlarge 0.4 --currency EUR", "needs --exchange-rate"},
    };
    for (const auto& [line, message] : cases) {
        const CliRun run = runCli(line);
        EXPECT_NE(run.status, 0) << line;
        EXPECT_THAT(run.err, HasSubstr(message)) << line;
    }
}

TEST(CurrencyFlags, AreSavedAndCheckedInFiles) {
    const ScratchDataFolder folder;
    const std::string path = folder.pathOf("euros.json");
    runCli("plan --instance g4dn.xlarge" + inEuros, {"--save", path});
    EXPECT_EQ(runCli("plan --json", {path}).json()["exchange_rate"], 0.5);
    EXPECT_EQ(runCli("plan --json --exchange-rate 0.9", {path}).json()["currency"], "EUR");
    EXPECT_EQ(runCli("plan --json --currency USD", {path}).json()["exchange_rate"], 1);
    EXPECT_THAT(runCli("plan --currency GBP", {path}).err, HasSubstr("needs --exchange-rate"));

    const std::pair<const char*, const char*> cases[] = {
        {R"({"code": "eur"})", "EUR needs your exchange rate"},
        {R"({"per_dollar": 0.9})", "other than USD"},
        {R"({"code": "<b>", "per_dollar": 0.9})", "not a currency"},
    };
    for (const auto& [currency, message] : cases) {
        writeFileAtomically(path, std::string(R"({"model": "resnet50", "traffic": {"peak_per_s": 5}, "currency": )") +
                                      currency + "}");
        EXPECT_THAT(runCli("plan", {path}).err, HasSubstr(message)) << currency;
    }
}

TEST(CurrencyFlags, StoreTheUsersPricesInDollars) {
    const ScratchDataFolder folder;
    const auto priceOf = [](const std::string& type) {
        return runCli("catalog --json " + type).json()["usd_per_hour"];
    };
    EXPECT_THAT(runCli("prices set g4dn.xlarge 0.2" + inEuros).out, HasSubstr("€0.20/h"));
    EXPECT_EQ(priceOf("g4dn.xlarge"), 0.4);
    const std::string table = folder.pathOf("prices.csv");
    writeFileAtomically(table, "instance;Price (EUR)\ng5.xlarge;0,45\n");
    EXPECT_THAT(runCli("prices refresh --apply" + inEuros, {table}).out, HasSubstr("0.5 EUR for one US dollar"));
    EXPECT_EQ(priceOf("g5.xlarge"), 0.9);
    EXPECT_THAT(runCli("prices list" + inEuros).out, Not(HasSubstr("$")));
}

} // namespace
} // namespace inferplan

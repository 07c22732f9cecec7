#include "io/builtin/builtin.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/catalogedits.h"
#include "io/catalog/usercatalog.h"
#include "io/files/files.h"
#include "io/prices/pricefile.h"
#include "support/datafolder.h"
#include "support/fixtures.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace inferplan {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::string priceFixture(const std::string& name) {
    return readFile(fixture(name), Bytes{1e6});
}

PriceSheet sheetOf(const std::string& text, const SheetHints& hints = {}) {
    PriceSheet sheet = parsePriceSheet(text, "p.csv", builtinCatalog(), hints);
    sheet.date = "2099-01-01";
    return sheet;
}

auto isRefusedWith(const char* part) {
    return testing::ThrowsMessage<InputError>(HasSubstr(part));
}

TEST(UserCatalog, ReadsFormatOneAndWritesItBack) {
    const CatalogChanges changes = parseUserCatalog(priceFixture("format1/user-catalog.json"), "c.json");
    EXPECT_EQ(parseUserCatalog(userCatalogToJson(changes), "c.json"), changes);
    const Catalog catalog = applyChanges(builtinCatalog(), changes);
    const Instance& server = *catalog.instance("lab-server");
    EXPECT_DOUBLE_EQ(server.priceIn(ownRegion)->under(Pricing::ThreeYears).value().value, 0.25 + 0.1 + 0.1);
    EXPECT_EQ(server.gpu->memory, gigabytes(20));
    EXPECT_EQ(server.gpu->architecture, builtinCatalog().gpu("l4")->architecture);
    EXPECT_FALSE(server.gpu->peaks.at(static_cast<std::size_t>(Precision::Fp8)));
    EXPECT_EQ(server.cpu->clock, gigahertz(2.9));
    EXPECT_DOUBLE_EQ(catalog.instance("c6i.xlarge")->priceIn("eu-north-1")->under(Pricing::Spot).value().value, 0.07);
}

TEST(UserCatalog, ABrokenOneIsExplainedAndNeverOverwritten) {
    const ScratchDataFolder folder;
    const std::pair<const char*, const char*> cases[] = {
        {R"({"discounts": [{"provider": "aws", "perc)", "user-catalog.json"},
        {"", "user-catalog.json"},
        {R"({"format_version": 2})", "format version 2"},
        {R"({"discount": []})", "discounts"},
        {R"({"discounts": [{"provider": "aws", "percent": 120}]})", "at most 99"},
        {R"({"gpus": [{"id": "x", "like": "l4", "figures": {"fp16_tflop": 1}}]})", "fp16_tflops"},
    };
    for (const auto& [text, message] : cases) {
        const std::string path = folder.write("user-catalog.json", text);
        EXPECT_THAT(loadUserCatalog, isRefusedWith(message));
        EXPECT_THAT([] { editUserCatalog([](CatalogChanges& changes) { changes = {.discounts = {{"aws", 5}}}; }); },
                    isRefusedWith("left as it is"));
        EXPECT_EQ(readFile(path, Bytes{1e6}), text);
    }
}

TEST(UserCatalog, EditsAddUpAndARefusedOneLeavesNoTrace) {
    const ScratchDataFolder folder;
    EXPECT_EQ(userCatalogPath(), folder.pathOf("user-catalog.json"));
    EXPECT_EQ(loadUserCatalog(), CatalogChanges{});
    for (const char* cloud : {"aws", "gcp"})
        editUserCatalog([cloud](CatalogChanges& changes) { setDiscount(changes, {cloud, 5}); });
    EXPECT_THROW(editUserCatalog([](CatalogChanges& changes) { setDiscount(changes, {"aws", 100}); }), InputError);
    EXPECT_EQ(loadUserCatalog().discounts, (std::vector<Discount>{{"aws", 5}, {"gcp", 5}}));
}

TEST(PriceTable, ReadsTablesAsPeopleSaveThem) {
    for (const char* text : {
             "instance,price\ng4dn.xlarge,0.45\n",
             "Our prices\r\n\r\nInstance Type;Region;On Demand (USD/h)\r\nG4DN.XLARGE;US-EAST-1;0,45\r\n;;\r\n",
             "\xEF\xBB\xBFtype\tNotes\t$/hour\ng4dn.xlarge\tfirm\t$0.45\n",
             "| Machine | Price |\n|---|---|\n| g4dn.xlarge | US$ 0.45/hr |\n",
             "instance,monthly cost\ng4dn.xlarge,328.50\n",
             "instance,price,unit,currency\ng4dn.xlarge,328.5,month,USD\n",
             "sku,pricing,price\ng4dn.xlarge,On-Demand,0.45\ng4dn.xlarge,Reserved 1 yr,0.3\n",
             "instance,region,price\ng4dn.xlarge,,0.45\n",
             "instance,price,date\ng4dn.xlarge,0.45,25/06/2026\ng4dn.xlarge,0.5,01/02/2026\n",
         }) {
        const Quote quote = sheetOf(text).quotes.at({"g4dn.xlarge", "us-east-1"});
        EXPECT_EQ(quote.perHour.value, 0.45) << text;
        EXPECT_EQ(quote.doubt, "") << text;
    }
    EXPECT_TRUE(sheetOf("instance,3 years\ng5.xlarge,0.4\n", {.region = "eu-west-1"})
                    .quotes.contains({"g5.xlarge", "eu-west-1", Pricing::ThreeYears}));
}

TEST(PriceTable, ConvertsTheUsersCurrencyAndLeavesDollarsAlone) {
    const SheetHints euros{.currency = {"EUR", 0.8}};
    for (const char* text : {
             "instance,Price (EUR)\ng4dn.xlarge,0.4\n",
             "instance;€/h\ng4dn.xlarge;0,40\n",
             "instance;price\ng4dn.xlarge;0,40 €\n",
             "instance;price\ng4dn.xlarge;0,40 \x80\n",
             "instance,price\ng4dn.xlarge,€0.40\n",
             "instance,price\ng4dn.xlarge,EUR 0.40/h\n",
             "instance\tcurrency\tprice\ng4dn.xlarge\tEUR\t0.4\n",
             "instance,price\ng4dn.xlarge,0.4\n",
             "instance,monthly cost (eur)\ng4dn.xlarge,292\n",
             "instance,Price (USD)\ng4dn.xlarge,0.5\n",
             "instance,price\ng4dn.xlarge,$0.50\n",
             "instance,price,currency\ng4dn.xlarge,0.5,USD\ng5.xlarge,1,EUR\n",
         })
        EXPECT_EQ(sheetOf(text, euros).quotes.at({"g4dn.xlarge", "us-east-1"}).perHour.value, 0.5) << text;
    for (const char* text : {"instance,Price (GBP)\ng4dn.xlarge,0.4\n", "instance,price\ng4dn.xlarge,0.4 £\n",
                             "instance,price,currency\ng4dn.xlarge,0.4,CHF\n"})
        EXPECT_THAT([&] { return sheetOf(text, euros); }, isRefusedWith("exchange rate")) << text;
    const PriceSheet lists = sheetOf(priceFixture("prices/skypilot-gcp.csv"), euros);
    EXPECT_EQ(lists.quotes.at({"a2-highgpu-2g", "us-central1"}).perHour.value, 7.5) << "SkyPilot lists dollars";
}

TEST(PriceTable, ReadsASpreadsheetsDateSerials) {
    // Day 45,658 is 1 January 2025, and 12 May 2026 is 496 days later.
    for (const char* text :
         {"instance,price,date\ng4dn.xlarge,0.45,46154\n", "instance;price;date\ng4dn.xlarge;0,45;46154,75\n"})
        EXPECT_EQ(sheetOf(text).quotes.begin()->second.date, "2026-05-12") << text;
    EXPECT_THAT([] { return sheetOf("instance,price,date\ng4dn.xlarge,0.45,2026\n"); }, isRefusedWith("not a date"));
}

TEST(PriceTable, FlagsABlankRegionThatMayBeAMergedCell) {
    const PriceSheet sheet = sheetOf("instance,region,price\ng4dn.xlarge,eu-west-1,0.5\ng5.xlarge,,1\n");
    EXPECT_THAT(sheet.quotes.at({"g5.xlarge", "us-east-1"}).doubt, HasSubstr("eu-west-1"));
}

TEST(PriceTable, RefusesWhatItWouldHaveToGuess) {
    const std::pair<const char*, const char*> cases[] = {
        {"", "needs a header"},
        {"instance,Price (EUR)\ng4dn.xlarge,0.45\n", "US dollars"},
        {"instance,Price (R$)\ng4dn.xlarge,0.45\n", "US dollars"},
        {"instance,price per vCPU\ng4dn.xlarge,0.1\n", "US dollars"},
        {"instance,price\ng4dn.xlarge,0.45 €\n", "line 2"},
        {"instance,price,currency\ng4dn.xlarge,0.45,GBP\n", "not USD"},
        {"instance,price\ng4dn.xlarge,-0.45\n", "cannot be a price"},
        {"instance,list price,our price\ng4dn.xlarge,0.5,0.45\n", "could be the price"},
        {"instance;price\ng5.12xlarge;5,125\n", "the number 5125 or 5.125"},
        {"instance,price,date\ng4dn.xlarge,0.45,01/02/2026\n", "01/02/2026"},
        {R"({"name": "a model"})", "describe-instance-types"},
    };
    for (const auto& row : cases)
        EXPECT_THAT([&] { return sheetOf(row.first); }, isRefusedWith(row.second)) << row.first;
    EXPECT_THAT(sheetOf("instance,price\ng4dn.xlarge,0.45\ng4dn.xlarge,0.5\n").quotes.begin()->second.doubt,
                HasSubstr("line 3"));
}

TEST(SkyPilot, AddsGcpHostsToTheirGpus) {
    const PriceSheet sheet = sheetOf(priceFixture("prices/skypilot-gcp.csv"));
    EXPECT_TRUE(sheet.isList);
    EXPECT_EQ(sheet.quotes.at({"a2-highgpu-2g", "us-central1"}).perHour.value, 7.5);
    EXPECT_EQ(sheet.quotes.at({"a2-highgpu-2g", "us-central1", Pricing::Spot}).perHour.value, 3.8);
    EXPECT_EQ(sheet.quotes.at({"n1-standard-8+1xT4", "us-central1"}).perHour.value, 0.76);
    EXPECT_FALSE(sheet.quotes.contains({"g2-standard-4", "us-central1"})) << "the host alone is not the machine";
    std::map<std::string, std::string> flags;
    for (const PriceUpdate& update : previewRefresh(sheet, {}, builtinCatalog()).prices) {
        if (update.key.pricing == Pricing::OnDemand)
            flags[update.key.instance + " " + update.key.region] = update.flag;
    }
    EXPECT_EQ(flags.at("a2-highgpu-2g us-central1"), "");
    EXPECT_THAT(flags.at("a2-highgpu-2g europe-west4"), HasSubstr("far below"));
    EXPECT_THAT(flags.at("a2-ultragpu-1g us-central1"), HasSubstr("own spot price"));
    EXPECT_THAT(flags.at("n2-highcpu-2 us-central1"), HasSubstr("4 vCPUs, not 2"));
}

TEST(SkyPilot, TakesOtherCloudsRowsAsWholeMachines) {
    const Refresh refresh =
        previewRefresh(sheetOf("InstanceType,AcceleratorName,AcceleratorCount,vCPUs,Price,SpotPrice,Region\n"
                               "Standard_NC40ads_H100_v5,H100,1,40.0,7.0,7.0,eastus\n"
                               "Standard_NC4as_T4_v3,T4,1,4.0,,,eastus\n"
                               "Standard_NC64as_T4_v3,T4,6,64.0,4.4,,eastus\n"),
                       {}, builtinCatalog());
    ASSERT_EQ(refresh.prices.size(), 3);
    EXPECT_TRUE(refresh.prices[0].included);
    EXPECT_EQ(refresh.prices[1].flag, "no lower than on demand");
    EXPECT_EQ(refresh.prices[2].flag, "listed with 6 GPUs, not 4");
}

TEST(SkyPilot, AddsTheTypesOfAnotherCloudThatHaveAKnownGpu) {
    const std::string text = priceFixture("prices/skypilot-lambda.csv") +
                             "gpu_8x_a100_80gb_sxm4,A100-80GB,8.0,240.0,1800.0,14.32,us-east-1,,\n"
                             "gpu_1x_h100,H100,1.0,26.0,200.0,2.49,us-east-1,,\n"
                             "gpu_1x_other,Other9,1.0,26.0,200.0,1.49,us-east-1,,\n";
    PriceSheet sheet = parsePriceSheet(text, "skypilot-lambda.csv", builtinCatalog(), {});
    sheet.date = "2099-01-01";
    CatalogChanges changes;
    EXPECT_EQ(applyRefresh(changes, previewRefresh(sheet, {}, builtinCatalog()), builtinCatalog()), 2);
    const Catalog catalog = applyChanges(builtinCatalog(), changes);
    ASSERT_TRUE(catalog.instance("gpu_1x_a10") && catalog.instance("gpu_8x_a100_80gb_sxm4"));
    const Instance& added = *catalog.instance("gpu_1x_a10");
    EXPECT_EQ(added.provider, "lambda");
    EXPECT_EQ(added.gpu->id, "a10");
    EXPECT_EQ(added.memory, gibibytes(200));
    EXPECT_EQ(added.priceIn("us-east-1")->under(Pricing::OnDemand), DollarsPerHour{0.75});
    EXPECT_EQ(catalog.instance("gpu_8x_a100_80gb_sxm4")->gpu->id, "a100-sxm-80");
    EXPECT_THAT(sheet.quotes.at({"gpu_1x_h100", "us-east-1"}).doubt, HasSubstr("guess"));
    EXPECT_THAT(sheet.skipped.begin()->second, testing::ElementsAre("gpu_1x_other"));
}

TEST(AwsTypes, NeverGuessesACpuNewerThanTheTypesGeneration) {
    const struct {
        const char* type;
        const char* maker;
        double gigahertz;
        const char* cpu; ///< Empty for a type that is skipped.
    } cases[] = {{"m4.large", "Intel", 2.4, "aws-xeon-e5-2686v4"},
                 {"i3.large", "Intel", 2.3, "aws-xeon-e5-2686v4"},
                 {"m5.large", "Intel", 3.1, "aws-xeon-8175m"},
                 {"r7i.large", "Intel", 3.2, "aws-xeon-8488c"},
                 {"r6a.large", "AMD", 3.6, "aws-epyc-7r13"},
                 {"m5a.large", "AMD", 2.5, ""},
                 {"m7i-flex.large", "Intel", 3.2, ""}};
    for (const auto& row : cases) {
        const PriceSheet sheet = sheetOf(fmt::format(
            R"({{"InstanceType": "{}", "ProcessorInfo": {{"Manufacturer": "{}", "SustainedClockSpeedInGhz": {}}},
                 "VCpuInfo": {{"DefaultVCpus": 2}}, "MemoryInfo": {{"SizeInMiB": 8192}},
                 "NetworkInfo": {{"NetworkCards": [{{"BaselineBandwidthInGbps": 1, "PeakBandwidthInGbps": 10}}]}}}})",
            row.type, row.maker, row.gigahertz));
        EXPECT_EQ(sheet.machines.empty() ? "" : sheet.machines[0].machine.cpu, row.cpu) << row.type;
    }
}

TEST(AwsTypes, AddsTypesWithTheChipsOfTheirFamily) {
    const PriceSheet sheet = sheetOf(priceFixture("prices/aws-types.json"));
    const Refresh refresh = previewRefresh(sheet, {}, builtinCatalog());
    EXPECT_EQ(refresh.unchangedMachines, 1);
    ASSERT_EQ(refresh.machines.size(), 2);
    EXPECT_THAT(refresh.machines[1].flag, HasSubstr("guess"));
    EXPECT_EQ(refresh.machines[1].after.cpu, "aws-xeon-8375c");
    EXPECT_THAT(sheet.skipped.begin()->second, Contains("z9.large"));
    CatalogChanges changes;
    EXPECT_EQ(applyRefresh(changes, refresh, builtinCatalog()), 1);
    const Instance added = *applyChanges(builtinCatalog(), changes).instance("g6e.96xlarge");
    EXPECT_EQ(added.gpu->id, "l40s");
    EXPECT_EQ(added.gpuCount, 16);
    EXPECT_EQ(added.pcieLanes, 8);
    EXPECT_EQ(added.networkBaseline, gigabitsPerSecond(400));
    EXPECT_EQ(added.memory, gibibytes(2048));
}

TEST(PriceFiles, DamagedOnesAreRefusedOrGiveACatalogThatCanBeSaved) {
    std::mt19937 random(7);
    for (const char* name : {"prices/table.csv", "prices/skypilot-gcp.csv", "prices/aws-types.json"}) {
        const std::string text = priceFixture(name);
        for (int round = 0; round < 100; ++round) {
            std::string damaged = text;
            damaged[random() % damaged.size()] = "0-9e.,\"\n $"[random() % 10];
            CatalogChanges changes;
            try {
                applyRefresh(changes, previewRefresh(sheetOf(damaged), {}, builtinCatalog()), builtinCatalog());
            } catch (const InputError& error) {
                ASSERT_THAT(error.what(), testing::StartsWith("p.csv")) << damaged;
            }
            ASSERT_EQ(parseUserCatalog(userCatalogToJson(changes), "c.json"), changes) << damaged;
        }
    }
}

} // namespace
} // namespace inferplan

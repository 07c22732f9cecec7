#include "core/planning/planner.h"
#include "core/text/inputerror.h"
#include "io/builtin/builtin.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/carry.h"
#include "io/catalog/catalogedits.h"
#include "io/catalog/figures.h"
#include "io/catalog/shelf.h"
#include "io/prices/pricefile.h"

#include <gmock/gmock.h>

#include <functional>

namespace inferplan {
namespace {

using testing::HasSubstr;

/// Costs $0.35 an hour: 8,760 / (4 × 8,760 h) + 0.5 kW × 0.2.
OwnMachine ownedServer() {
    OwnMachine machine = machineLike(*builtinCatalog().instance("g4dn.4xlarge"));
    machine.name = "rack";
    machine.family.clear();
    machine.provider = ownProvider;
    machine.ownership = {{"purchase_usd", 8760}, {"years", 4}, {"watts", 500}, {"usd_per_kwh", 0.2}};
    machine.date = "2026-09-01";
    return machine;
}

double hourlyIn(const Catalog& catalog, const PriceKey& key) {
    return catalog.instance(key.instance)->priceIn(key.region)->under(key.pricing).value().value;
}

TEST(Ownership, AddsWriteOffPowerAndUpkeep) {
    EXPECT_DOUBLE_EQ(hourlyCost({{8760}, billingYear * 4, {500}, {0.2}, {}}).value, 0.35);
    EXPECT_DOUBLE_EQ(hourlyCost({{26280}, billingYear * 3, {2000}, {0.1}, {365}}).value, 1 + 0.2 + 0.5);
}

TEST(CatalogChanges, ADiscountComesOffListPricesOnly) {
    CatalogChanges changes{.discounts = {{"AWS", 10}}};
    changes.prices[{"G4DN.xlarge", "us-east-1"}] = {{0.4}, "2026-09-01"};
    changes.prices[{"g5.xlarge", "eu-north-1"}] = {{1.0}, "2026-08-01", "vms.csv", true};
    changes.prices[{"withdrawn.large", "us-east-1"}] = {{1.0}, "2026-08-01"};
    const Catalog& base = builtinCatalog();
    const Catalog catalog = applyChanges(base, changes);
    EXPECT_EQ(hourlyIn(catalog, {"g4dn.xlarge", "us-east-1"}), 0.4);
    EXPECT_DOUBLE_EQ(hourlyIn(catalog, {"g5.xlarge", "eu-north-1"}), 0.9);
    EXPECT_DOUBLE_EQ(hourlyIn(catalog, {"c6i.xlarge", "us-east-1"}), 0.17 * 0.9);
    for (const PriceKey& untouched :
         {PriceKey{"c6i.xlarge", "us-east-1", Pricing::Spot}, {"g2-standard-4", "us-central1"}})
        EXPECT_EQ(hourlyIn(catalog, untouched), hourlyIn(base, untouched));
    EXPECT_EQ(catalog.provider("aws")->regions.back(), "eu-north-1");
    const RegionPrice& listing = *catalog.instance("g4dn.xlarge")->priceIn("us-east-1");
    EXPECT_EQ(listing.dateUnder(Pricing::OnDemand), "2026-09-01");
    EXPECT_EQ(listing.dateUnder(Pricing::OneYear), listing.date) << "an old price must not look renewed";
}

TEST(CatalogChanges, EveryBuiltInEntrySurvivesBeingRestated) {
    const Catalog& base = builtinCatalog();
    CatalogChanges changes;
    for (const Instance& instance : base.instances) {
        changes.machines.push_back(machineLike(instance));
        changes.machines.back().date = "2026-09-01";
    }
    for (const auto& gpu : base.gpus)
        changes.gpus.push_back({"my-" + gpu->id, "Mine", "t4", figuresOf(*gpu)});
    for (const auto& cpu : base.cpus)
        changes.cpus.push_back({"my-" + cpu->id, "Mine", "aws-graviton2", figuresOf(*cpu)});
    const Catalog catalog = applyChanges(base, changes);
    for (const Instance& instance : base.instances) {
        EXPECT_EQ(machineLike(*catalog.instance(instance.name)), machineLike(instance));
        EXPECT_EQ(catalog.instance(instance.name)->prices.size(), instance.prices.size());
    }
    for (const auto& gpu : base.gpus)
        EXPECT_EQ(catalog.gpu("my-" + gpu->id)->peaks, gpu->peaks) << gpu->id;
    for (const auto& cpu : base.cpus)
        EXPECT_EQ(catalog.cpu("my-" + cpu->id)->bf16OpsPerCycle, cpu->bf16OpsPerCycle) << cpu->id;
}

TEST(CatalogChanges, RefusesWhatCannotBePlannedWith) {
    const struct {
        const char* message;
        std::function<void(OwnMachine&)> spoil;
    } cases[] = {
        {"cannot be a name", [](OwnMachine& m) { m.name = "Any"; }},
        {"no GPU \"t44\"", [](OwnMachine& m) { m.gpu = "t44"; }},
        {"or neither", [](OwnMachine& m) { m.gpu.clear(); }},
        {"(years) is missing", [](OwnMachine& m) { m.ownership.erase("years"); }},
        {"(years) must be from", [](OwnMachine& m) { m.ownership["years"] = 0; }},
        {"whole number", [](OwnMachine& m) { m.figures["vcpus"] = 2.5; }},
        {"fewer vCPUs", [](OwnMachine& m) { m.figures["vcpus"] = 1; }},
        {"memory_gib", [](OwnMachine& m) { m.figures["memory_gb"] = 1; }},
        {"year-month-day", [](OwnMachine& m) { m.date = "2026-02-30"; }},
        {"is a type of aws", [](OwnMachine& m) { m.name = "c6i.large"; }},
        {"already has", [](OwnMachine& m) { m.name = "T4"; }},
    };
    for (const auto& row : cases) {
        const auto add = [&row] {
            OwnMachine machine = ownedServer();
            row.spoil(machine);
            CatalogChanges changes;
            putMachine(changes, machine, builtinCatalog());
            return applyChanges(builtinCatalog(), changes);
        };
        EXPECT_THAT(add, testing::ThrowsMessage<InputError>(HasSubstr(row.message)));
    }
}

TEST(CatalogChanges, AChipInUseCannotBeRemoved) {
    CatalogChanges changes{.gpus = {{"mine", "Mine", "t4"}}, .machines = {ownedServer()}};
    changes.machines[0].gpu = "mine";
    EXPECT_THROW(removeEntry(changes, "mine", builtinCatalog()), InputError);
    EXPECT_TRUE(removeEntry(changes, "RACK", builtinCatalog()));
    EXPECT_TRUE(removeEntry(changes, "mine", builtinCatalog()));
    EXPECT_EQ(changes, CatalogChanges{});
}

TEST(CatalogChanges, AnOwnedServerIsPlannedLikeItsRentedTwinAndWeighedAgainstClouds) {
    const Catalog catalog = applyChanges(builtinCatalog(), {.machines = {ownedServer()}});
    Planner planner(catalog, builtinCalibration());
    Scenario scenario = referenceScenario();
    scenario.preprocessing.placement = Placement::SameMachine;
    scenario.preprocessing.gateway = anyChoice;
    scenario.cpu = {};
    scenario.gpu = {.instance = "g4dn.4xlarge"};
    const Option rented = planner.compare(scenario).gpu.value().option;

    scenario.market = {std::string(anyChoice), "", Pricing::OnDemand};
    scenario.gpu = {};
    const Option owned = planner.compare(scenario).gpu.value().option;
    EXPECT_EQ(owned.servers().instance().name, "rack");
    EXPECT_EQ(owned.servers().count, rented.servers().count);
    EXPECT_DOUBLE_EQ(owned.cost.perHour.value, 0.35 * rented.servers().count);
}

TEST(CarriedCatalog, HoldsWhatTheScenarioUsesAndNothingElse) {
    CatalogChanges own{.gpus = {{"timed", "Timed", "t4"}, {"idle", "Idle", "t4"}},
                       .machines = {ownedServer()},
                       .discounts = {{"aws", 10}, {"gcp", 30}}};
    own.prices[{"g4dn.xlarge", "us-east-1"}] = {{0.4}, "2026-09-01"};
    own.prices[{"g4dn.xlarge", "eu-west-1"}] = {{0.5}, "2026-09-01"};
    Scenario scenario = referenceScenario();
    scenario.model.timings.push_back({.device = "timed"});

    const Scenario packed = packedScenario(scenario, own, builtinCatalog());
    CatalogChanges expected{.gpus = {own.gpus[0]}, .discounts = {own.discounts[0]}};
    expected.prices[{"g4dn.xlarge", "us-east-1"}] = {{0.4}, "2026-09-01"};
    EXPECT_EQ(*packed.carried.changes, expected);
    EXPECT_EQ(unpackedScenario(packed, own, builtinCatalog()), scenario) << "on its author's machine";
    EXPECT_EQ(unpackedScenario(packed, {}, builtinCatalog()), packed) << "on a colleague's";
    EXPECT_EQ(packedScenario(packed, {.discounts = {{"aws", 50}}}, builtinCatalog()), packed);
    EXPECT_EQ(packedScenario(scenario, {}, builtinCatalog()), scenario);
}

TEST(CatalogShelf, KeepsEveryCatalogThatItHasMade) {
    CatalogShelf shelf(builtinCatalog());
    EXPECT_EQ(&shelf.catalogWith({}), &builtinCatalog());
    const Catalog& first = shelf.catalogWith({.discounts = {{"aws", 10}}});
    EXPECT_NE(&shelf.catalogWith({.discounts = {{"aws", 20}}}), &first);
    EXPECT_EQ(&shelf.catalogWith({.discounts = {{"aws", 10}}}), &first);
}

TEST(PriceRefresh, FlagsImplausibleRowsAndLeavesThemOut) {
    // g4dn.xlarge lists at $0.526 in us-east-1.
    const struct {
        const char* flag;
        const char* region;
        double onDemand;
        double spot;
        const char* date = "";
    } cases[] = {
        {"", "us-east-1", 0.55, 0.2},
        {"", "eu-north-1", 0.56, 0.2},
        {"far below the catalog", "us-east-1", 0.3, 0.2},
        {"far above the catalog", "us-east-1", 5.26, 0.2},
        {"below its own spot", "us-east-1", 0.5, 0.6},
        {"far below its price in other regions", "eu-north-1", 0.3, 0.2},
        {"older than", "us-east-1", 0.55, 0.2, "2020-01-01"},
    };
    for (const auto& row : cases) {
        PriceSheet sheet{.kind = SheetKind::SkyPilot, .date = "2099-01-01", .isList = true};
        sheet.quotes[{"g4dn.xlarge", row.region}] = {{row.onDemand}, row.date};
        sheet.quotes[{"g4dn.xlarge", row.region, Pricing::Spot}] = {{row.spot}, row.date};
        CatalogChanges changes{.discounts = {{"aws", 50}}};
        const Refresh refresh = previewRefresh(sheet, changes, builtinCatalog());
        EXPECT_THAT(refresh.prices.at(0).flag, HasSubstr(row.flag));
        EXPECT_EQ(applyRefresh(changes, refresh, builtinCatalog()), *row.flag == 0 ? 2 : 0) << row.flag;
    }
}

TEST(PriceRefresh, AListPriceDoesNotQuietlyReplaceANegotiatedOne) {
    CatalogChanges changes;
    changes.prices[{"g4dn.xlarge", "us-east-1"}] = {{0.45}, "2026-09-01"};
    PriceSheet sheet{.kind = SheetKind::SkyPilot, .date = "2099-01-01", .isList = true};
    sheet.quotes[{"g4dn.xlarge", "us-east-1"}] = {{0.526}};
    EXPECT_FALSE(previewRefresh(sheet, changes, builtinCatalog()).prices.at(0).included);
}

} // namespace
} // namespace inferplan

#include "core/planning/regions.h"
#include "support/planning.h"

#include <gmock/gmock.h>

namespace inferplan {
namespace {

Scenario openInRegions(std::vector<std::string> regions, Placement placement) {
    Scenario scenario = referenceScenario();
    unpinAll(scenario);
    scenario.search.precisions = {Precision::Fp32, Precision::Fp16};
    scenario.preprocessing.placement = placement;
    setMarket(scenario, {.regions = std::move(regions)}, builtinCatalog());
    return scenario;
}

TEST(RegionSet, CostsTheLeastOfItsRegionsAndKeepsAFleetInOnePlace) {
    const std::vector<std::string> europe{"eu-west-1", "eu-central-1", "europe-west4", "westeurope"};
    Planner planner = builtinPlanner();
    for (const Placement placement : {Placement::Gateway, Placement::Cheapest}) {
        const Comparison together = planner.compare(openInRegions(europe, placement));
        for (const Side side : {Side::Cpu, Side::Gpu}) {
            std::vector<double> prices;
            prices.reserve(europe.size());
            for (const std::string& region : europe)
                prices.push_back(
                    planner.compare(openInRegions({region}, placement)).side(side).value().option.cost.perHour.value);
            const Option& option = together.side(side).value().option;
            EXPECT_NEAR(option.cost.perHour.value, std::ranges::min(prices), 1e-9);
            for (const Pool& pool : option.pools)
                EXPECT_EQ(pool.offer.listing->region, option.servers().offer.listing->region);
        }
    }
}

TEST(RegionSet, DoesNotBorrowCheapPreprocessingFromAnotherRegion) {
    Scenario scenario = referenceScenario();
    scenario.search.instance = "g4dn.xlarge";
    scenario.search.precisions = {Precision::Fp16};
    scenario.search.keepPreprocessing = true;
    setMarket(scenario, {.regions = {"sa-east-1", "us-east-1"}}, builtinCatalog());
    const std::vector<Option> options = builtinPlanner().rankOptions(scenario);
    ASSERT_EQ(options.size(), 2);
    EXPECT_EQ(options.back().servers().offer.listing->region, "sa-east-1");
    EXPECT_EQ(options.back().pools.at(preprocessingPool).offer.listing->region, "sa-east-1");
}

TEST(RegionSet, IsSettledInTheCatalogsSpelling) {
    const auto settled = [](std::vector<std::string> regions) {
        return settledMarket({.regions = std::move(regions)}, builtinCatalog());
    };
    EXPECT_THAT(settled({"WestEurope", "eu-west-1", "gone", "eu-west-1"}).regions,
                testing::UnorderedElementsAre("eu-west-1", "westeurope"));
    EXPECT_EQ(settled({"westeurope", "gone"}), (Market{"azure", "westeurope"}));
}

} // namespace
} // namespace inferplan

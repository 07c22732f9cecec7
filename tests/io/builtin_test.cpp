#include "io/builtin/builtin.h"

#include "io/profile/profilefile.h"
#include "io/scenario/scenariofile.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace inferplan {
namespace {

using testing::HasSubstr;

TEST(BuiltinCatalog, HoldsEveryChipTypeAndPrice) {
    const Catalog& catalog = builtinCatalog();
    EXPECT_EQ(catalog.cpus.size(), 38U);
    EXPECT_EQ(catalog.gpus.size(), 19U);
    const struct {
        const char* provider;
        const char* defaultRegion;
        std::size_t types;
        std::size_t prices;
    } clouds[] = {{"aws", "us-east-1", 177, 1020}, {"gcp", "us-central1", 124, 308}, {"azure", "eastus", 46, 129}};
    for (const auto& cloud : clouds) {
        std::size_t types = 0;
        std::size_t prices = 0;
        for (const Instance& instance : catalog.instances) {
            types += instance.provider == cloud.provider ? 1 : 0;
            prices += instance.provider == cloud.provider ? instance.prices.size() : 0;
        }
        EXPECT_EQ(types, cloud.types) << cloud.provider;
        EXPECT_EQ(prices, cloud.prices) << cloud.provider;
        EXPECT_EQ(catalog.provider(cloud.provider)->regions.front(), cloud.defaultRegion);
    }
}

TEST(BuiltinCatalog, DescribesTheReferenceMachines) {
    const Instance& g4dn = *builtinCatalog().instance("g4dn.xlarge");
    EXPECT_EQ(g4dn.physicalCores(), 2);
    EXPECT_EQ(g4dn.pcieLanes, 8);
    EXPECT_EQ(g4dn.networkBaseline, gigabitsPerSecond(5));
    EXPECT_EQ(g4dn.priceIn("us-east-1")->under(Pricing::OnDemand), DollarsPerHour{0.526});
    EXPECT_EQ(g4dn.priceIn("us-east-1")->date, "2026-05-12");
    EXPECT_EQ(g4dn.priceIn("mx-central-1"), nullptr);
    EXPECT_EQ(g4dn.gpu->peaks[static_cast<int>(Precision::Fp16)], teraflops(65));
    EXPECT_FALSE(g4dn.gpu->peaks[static_cast<int>(Precision::Bf16)]);
    EXPECT_EQ(g4dn.gpu->sharedMemoryPerSm, Bytes{65536});

    const Instance& c6i = *builtinCatalog().instance("c6i.xlarge");
    EXPECT_EQ(c6i.gpu, nullptr);
    EXPECT_EQ(c6i.networkBaseline, gigabitsPerSecond(1.562));
    EXPECT_EQ(c6i.priceIn("us-east-1")->under(Pricing::OnDemand), DollarsPerHour{0.17});
    EXPECT_EQ(c6i.cpu->vectorBits, 512);
}

TEST(BuiltinCatalog, CitesASourceForEveryEntry) {
    const Catalog& catalog = builtinCatalog();
    const auto isCited = [](const auto& entry) { return !entry.provenance.sources.empty(); };
    EXPECT_TRUE(std::ranges::all_of(catalog.cpus, [&](const auto& cpu) { return isCited(*cpu); }));
    EXPECT_TRUE(std::ranges::all_of(catalog.gpus, [&](const auto& gpu) { return isCited(*gpu); }));
    for (const Instance& instance : catalog.instances)
        EXPECT_TRUE(isCited(instance) && std::ranges::all_of(instance.prices, isCited)) << instance.name;
}

TEST(BuiltinCatalog, KeepsUnverifiedMarks) {
    const Catalog& catalog = builtinCatalog();
    EXPECT_EQ(catalog.gpu("t4")->provenance.unverified, "");
    EXPECT_THAT(catalog.gpu("a10g")->provenance.unverified, HasSubstr("INT8"));
    EXPECT_THAT(catalog.cpu("gcp-axion")->provenance.unverified, HasSubstr("clock"));
    EXPECT_THAT(catalog.instance("Standard_NV6ads_A10_v5")->provenance.unverified, HasSubstr("threads"));
    EXPECT_THAT(catalog.instance("n1-standard-8+1xT4")->priceIn("us-central1")->provenance.unverified,
                HasSubstr("date"));
}

TEST(BuiltinCatalog, GpuPeaksAgreeWithTheirLanesAndClocks) {
    for (const auto& gpu : builtinCatalog().gpus) {
        const double computed = 2.0 * gpu->sms * gpu->lanesPerSm * gpu->clock.value;
        EXPECT_NEAR(gpu->peaks[0]->value / computed, 1, 0.03) << gpu->id;
    }
}

TEST(BuiltinModels, AreListedByTheirNamesAndSurviveSaving) {
    for (const auto& [id, name] : builtinModels()) {
        const ModelProfile model = builtinModel(id).value();
        EXPECT_EQ(model.id, id);
        EXPECT_EQ(model.name, name);
        EXPECT_TRUE(parseProfile(profileToJson(model), id, builtinCatalog()) == model) << id;
    }
    EXPECT_EQ(builtinModel("ResNet50").value().id, "resnet50");
    EXPECT_FALSE(builtinModel("resnet"));
}

TEST(ExampleScenarios, AreListedByTheirNamesAndSurviveSaving) {
    EXPECT_EQ(exampleScenarios().front().name, referenceScenario().name);
    for (const auto& [id, name] : exampleScenarios()) {
        const Scenario scenario = exampleScenario(id).value();
        EXPECT_EQ(scenario.name, name);
        EXPECT_TRUE(parseScenario(scenarioToJson(scenario), id, builtinCatalog()) == scenario) << id;
    }
}

TEST(ExampleScenarios, TheReferenceIsThePhotoService) {
    const Scenario scenario = referenceScenario();
    EXPECT_EQ(scenario.model.id, "resnet50");
    EXPECT_EQ(scenario.traffic, (Traffic{.peak = {500}, .average = {116}}));
    EXPECT_EQ(scenario.batching, Batching{.maxBatch = 32});
    EXPECT_EQ(scenario.target, (Target{milliseconds(100), 0.99, 1, 0.6}));
    EXPECT_EQ(scenario.preprocessing,
              (Preprocessing{milliseconds(6), Placement::Gateway, "c6i.xlarge", TensorType::Uint8}));
    EXPECT_EQ(scenario.cpu, (SideChoice{"c6i", Precision::Fp32}));
    EXPECT_EQ(scenario.gpu, (SideChoice{"g4dn.xlarge", Precision::Fp16}));
}

} // namespace
} // namespace inferplan

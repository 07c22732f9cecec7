#include "core/network/solve.h"
#include "core/planning/sweeps.h"
#include "support/planning.h"
#include "support/queues.h"

#include <gtest/gtest.h>

namespace inferplan {
namespace {

TEST(ReferenceService, NeedsTwoGpuMachinesAndTwoGateways) {
    const Comparison comparison = builtinPlanner().compare(referenceScenario());
    const Option& gpu = comparison.gpu.value().option;
    EXPECT_EQ(gpu.servers().instance().name, "g4dn.xlarge");
    EXPECT_EQ(gpu.servers().count, 2);
    EXPECT_EQ(gpu.preprocessingServers()->instance().name, "c6i.xlarge");
    EXPECT_EQ(gpu.preprocessingServers()->count, 2);
    EXPECT_NEAR(gpu.cost.perHour.value, 1.392, 1e-9);
    EXPECT_NEAR(gpu.cost.perMonth.value, 1016, 0.5);
    EXPECT_NEAR(gpu.cost.perMillion.value, 3.33, 0.005);
    EXPECT_NEAR(gpu.cost.perMillionAtFullLoad.value, 0.123, 0.0005);
    EXPECT_NEAR(gpu.queueResult->meanBatch, 2.06, 0.005);
    EXPECT_NEAR(gpu.queueResult->busy, 0.92, 0.005);
    EXPECT_EQ(gpu.service.basis, Basis::Reference);
    EXPECT_EQ(gpu.bottleneck, Stage::Preprocessing);
    EXPECT_TRUE(gpu.meetsTarget());
    EXPECT_EQ(comparison.verdict, Verdict::Gpu);
}

TEST(FullLoadCost, LeavesPreprocessingOutOnACpuAsItDoesOnAGpu) {
    // A c6i.large costs $0.085 an hour, and its one core takes 36 ms an item: 100,000 items an hour.
    Scenario scenario = bareScenario(5);
    scenario.model = timedModel("c6i.large", Precision::Fp32, 0, 36);
    scenario.target.latency = {1};
    scenario.cpu.instance = "c6i.large";
    ASSERT_GT(scenario.preprocessing.time, Seconds{});
    EXPECT_NEAR(sideOption(scenario, Side::Cpu).cost.perMillionAtFullLoad.value, 0.85, 1e-9);
}

TEST(ReferenceService, ADelayOf5MsFormsLargerBatches) {
    Scenario scenario = referenceScenario();
    scenario.batching.maxDelay = milliseconds(5);
    const Option gpu = sideOption(scenario, Side::Gpu);
    EXPECT_NEAR(gpu.queueResult->meanBatch, 3.58, 0.03);
    EXPECT_NEAR(gpu.queueResult->busy, 0.69, 0.01);
}

TEST(ReferenceService, PreprocessingIsSizedInVcpus) {
    EXPECT_NEAR(builtinPlanner().compare(bareScenario(500)).preprocessVcpus, 3, 1e-9);
    EXPECT_NEAR(builtinPlanner().compare(bareScenario(1200)).preprocessVcpus, 7.2, 1e-9);
}

TEST(ReferenceService, TheGpuMachineItselfPreparesAtMost333) {
    Scenario scenario = bareScenario(500);
    scenario.preprocessing.placement = Placement::SameMachine;
    scenario.gpu.count = 1;
    const Option gpu = sideOption(scenario, Side::Gpu);
    EXPECT_NEAR(capacityOf(gpu, Stage::Preprocessing), 333, 0.5);
    EXPECT_EQ(gpu.shortfall, Shortfall::Unstable);
    EXPECT_EQ(gpu.bottleneck, Stage::Preprocessing);
}

TEST(ReferenceService, OneC6i2xlargePrepares1333FlatOutAnd800AtTheLimit) {
    const auto gatewaysAt = [](double peak) {
        Scenario scenario = bareScenario(peak);
        scenario.target.cpuLimit = 0.6;
        scenario.preprocessing.gateway = "c6i.2xlarge";
        return sideOption(scenario, Side::Gpu);
    };
    EXPECT_EQ(gatewaysAt(800).preprocessingServers()->count, 1);
    EXPECT_NEAR(capacityOf(gatewaysAt(800), Stage::Preprocessing), 1333, 0.5);
    EXPECT_EQ(gatewaysAt(801).preprocessingServers()->count, 2);
}

TEST(ReferenceService, VcpusAreNotCores) {
    const struct {
        const char* name;
        int vcpus;
        int cores;
    } cases[] = {
        {"c6i.2xlarge", 8, 4}, {"g4dn.xlarge", 4, 2}, {"c6i.xlarge", 4, 2}, {"c7g.xlarge", 4, 4}, {"m7a.xlarge", 4, 4}};
    for (const auto& row : cases) {
        EXPECT_EQ(builtinCatalog().instance(row.name)->vcpus, row.vcpus) << row.name;
        EXPECT_EQ(builtinCatalog().instance(row.name)->physicalCores(), row.cores) << row.name;
    }
}

TEST(ReferenceService, PriceOfAVcpuHour) {
    const Option gpu = sideOption(referenceScenario(), Side::Gpu);
    EXPECT_NEAR(gpu.preprocessingServers()->offer.price.value / gpu.preprocessingServers()->instance().vcpus, 0.0425,
                1e-9);
    EXPECT_NEAR(gpu.servers().offer.price.value / gpu.servers().instance().vcpus, 0.1315, 1e-9);
}

TEST(ReferenceService, Float32TensorsFillTheLinks) {
    const struct {
        const char* name;
        TensorType tensor;
        int gateways;
        double capacity;
        Stage bottleneck;
    } cases[] = {
        {"float32 into the g4dn.xlarge", TensorType::Float32, 20, 1038, Stage::Network},
        {"uint8 into the g4dn.xlarge", TensorType::Uint8, 20, 4152, Stage::Gpu},
        {"float32 out of one c6i.xlarge", TensorType::Float32, 2, 324, Stage::Network},
    };
    for (const auto& row : cases) {
        Scenario scenario = referenceScenario();
        scenario.preprocessing.tensor = row.tensor;
        scenario.gpu.count = 2;
        scenario.gpu.gatewayCount = row.gateways;
        const Option gpu = sideOption(scenario, Side::Gpu);
        EXPECT_NEAR(capacityOf(gpu, Stage::Network), row.capacity, 0.5) << row.name;
        EXPECT_EQ(gpu.bottleneck, row.bottleneck) << row.name;
        EXPECT_EQ(gpu.meetsTarget(), row.capacity > 500) << row.name;
    }
}

TEST(ReferenceService, APinnedFleetAtBatchOneFallsBehind) {
    Scenario scenario = referenceScenario();
    scenario.batching.maxBatch = 1;
    scenario.gpu.count = 2;
    const Option gpu = sideOption(scenario, Side::Gpu);
    EXPECT_EQ(gpu.shortfall, Shortfall::Unstable);
    EXPECT_FALSE(gpu.latency);
    EXPECT_EQ(gpu.queueResult->busy, 1);
    const BacklogPoint last = backlogOverTime(scenario, gpu).back();
    EXPECT_NEAR(last.waiting / last.time.value, 163, 20);
}

TEST(UsersJobs, ASmallServiceNeedsSixCoresAndIsATie) {
    EXPECT_NEAR(percentileMs(solveQueue(lineQueue(0, 91.4, 1, 0, 4), {35}), 0.99), 316, 6);
    EXPECT_NEAR(percentileMs(solveQueue(lineQueue(0, 91.4, 1, 0, 6), {35}), 0.99), 138, 2);

    // No c6i has 12 vCPUs, so the catalog gains one at the family's price.
    Catalog catalog = builtinCatalog();
    Instance sixCores = *catalog.instance("c6i.xlarge");
    sixCores.name = "c6i.3xlarge";
    sixCores.vcpus = 12;
    sixCores.prices = {{"us-east-1", {DollarsPerHour{12 * 0.0425}}}};
    catalog.instances.push_back(sixCores);
    Scenario scenario = bareScenario(35);
    scenario.model.timings = {timedModel("t4", Precision::Fp16, 2.2, 0.77).timings[0],
                              timedModel("c6i.xlarge", Precision::Fp32, 0, 91.4).timings[0]};
    scenario.preprocessing.time = {};
    scenario.target = {.latency = milliseconds(200), .spares = 0};
    const Comparison comparison = Planner(catalog, builtinCalibration()).compare(scenario);
    EXPECT_NEAR(comparison.cpu->option.cost.perHour.value, 0.51, 1e-9);
    EXPECT_NEAR(comparison.gpu->option.cost.perHour.value, 0.526, 1e-9);
    EXPECT_EQ(comparison.verdict, Verdict::Tie);
}

TEST(UsersJobs, CamerasThatFireTogetherNeedMoreGpus) {
    const struct {
        bool inStep;
        std::optional<int> pinned;
        int count;
        double p99;
    } cases[] = {{false, {}, 10, 37.9}, {true, {}, 13, 49.5}, {true, 10, 10, 61.3}, {true, 12, 12, 51.5}};
    for (const auto& row : cases) {
        Scenario scenario = bareScenario(300 * 15);
        scenario.model = timedModel("t4", Precision::Fp16, 2.2, 1.97);
        scenario.preprocessing.time = {};
        scenario.traffic.pattern = {.shape = Shape::Cameras, .cameraFps = {15}, .camerasInStep = row.inStep};
        scenario.target.latency = milliseconds(50);
        scenario.gpu.count = row.pinned;
        const Option gpu = sideOption(scenario, Side::Gpu);
        EXPECT_EQ(gpu.servers().count, row.count) << row.p99;
        EXPECT_NEAR(latencyMs(gpu), row.p99, 0.2);
        EXPECT_EQ(gpu.meetsTarget(), row.p99 < 50);
    }
}

} // namespace
} // namespace inferplan

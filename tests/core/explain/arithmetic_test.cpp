#include "core/explain/datapaths.h"
#include "core/explain/launches.h"
#include "core/explain/occupancy.h"
#include "core/explain/readings.h"
#include "core/explain/slices.h"
#include "core/hardware/peaks.h"
#include "io/builtin/builtin.h"

#include <gtest/gtest.h>

#include <random>

namespace inferplan {
namespace {

const Gpu& gpuWithId(std::string_view id) {
    return *builtinCatalog().gpu(id);
}

double inGigaflops(std::optional<FlopsPerSecond> rate) {
    return rate.value().value / 1e9;
}

TEST(HardwareArithmetic, ACoreDoesLanesTimesUnitsTimesClock) {
    Cpu cpu{.clock = gigahertz(3), .vectorBits = 256, .fmaUnits = 2};
    const auto peakOfOneCore = [&cpu](Precision precision) {
        return inGigaflops(
            machinePeak({.vcpus = 2, .threadsPerCore = 2, .cpu = std::make_shared<Cpu>(cpu)}, precision));
    };
    EXPECT_DOUBLE_EQ(peakOfOneCore(Precision::Fp32), 96);
    cpu.vectorBits = 512;
    EXPECT_DOUBLE_EQ(peakOfOneCore(Precision::Fp32), 192);

    const Instance& withVnni = *builtinCatalog().instance("c6i.xlarge");
    EXPECT_DOUBLE_EQ(*machinePeak(withVnni, Precision::Int8) / *machinePeak(withVnni, Precision::Fp32), 4);
    EXPECT_EQ(vectorLanes(512, Precision::Fp32), 16);
    EXPECT_EQ(vectorLanes(512, Precision::Fp16), 32);
    EXPECT_EQ(vectorLanes(512, Precision::Int8), 64);
}

TEST(HardwareArithmetic, AGpuDoesSmsTimesLanesTimesClock) {
    const Gpu& t4 = gpuWithId("t4");
    EXPECT_NEAR(lanePeak(t4) / teraflops(1), 8.1, 0.05);
    EXPECT_DOUBLE_EQ(inGigaflops(machinePeak(*builtinCatalog().instance("g4dn.xlarge"), Precision::Fp16)), 65'000);
    EXPECT_EQ(laneCount(t4), 2560);
    EXPECT_EQ(residentThreads(t4), 40'960);
    EXPECT_EQ(laneCount(gpuWithId("l4")), 7424);
    EXPECT_EQ(residentWarps(gpuWithId("l4")), 2784);
}

TEST(HardwareArithmetic, ADetectorNeedsCoresOrPartOfAGpu) {
    const Flops detector{20e9};
    const FlopsPerSecond demand = detector * PerSecond{300};
    EXPECT_DOUBLE_EQ(demand / teraflops(1), 6);
    EXPECT_DOUBLE_EQ(unitsToSupply(demand, {192e9}, 0.5), 62.5); // 63 cores, or 125 vCPUs.
    EXPECT_NEAR(throughputAt(*gpuPeak(gpuWithId("t4"), Precision::Fp16), 0.15, detector).value, 488, 0.51);
    EXPECT_NEAR(shareOfPeak(teraflops(400), *gpuPeak(gpuWithId("h100-sxm"), Precision::Bf16)), 0.40, 0.005);
}

TEST(HardwareArithmetic, ResNetLaunchesUnfusedFusedOrAsOneGraph) {
    const NetworkWork network = networkOf(referenceScenario().model, builtinCalibration()).value();
    const struct {
        LaunchStyle style;
        int launches;
        double us;
    } cases[] = {{LaunchStyle::Unfused, 174, 870}, {LaunchStyle::Fused, 56, 280}, {LaunchStyle::Graph, 1, 5}};
    for (const auto& row : cases) {
        const LaunchTimeline timeline{launchCount(network, row.style), nativeLaunchTime};
        EXPECT_EQ(timeline.launches, row.launches);
        EXPECT_NEAR(inMicroseconds(timeline.launching()), row.us, 1e-6);
    }
}

TEST(HardwareArithmetic, ShortKernelsWaitForTheirLaunches) {
    const struct {
        int kernels;
        double eachUs;
        double totalUs;
        double gpuShare;
        bool gpuWaits;
    } cases[] = {{56, 50, 2805, 1.0, false}, {56, 3, 283, 0.59, true}, {174, 3, 873, 0.60, true}};
    for (const auto& row : cases) {
        const LaunchTimeline timeline{row.kernels, microseconds(5), microseconds(row.eachUs)};
        EXPECT_NEAR(inMicroseconds(timeline.total()), row.totalUs, 1e-6);
        EXPECT_NEAR(timeline.gpuShare(), row.gpuShare, 0.005);
        EXPECT_EQ(timeline.gpuWaits(), row.gpuWaits);
    }
}

TEST(HardwareArithmetic, TransfersTakeSizeOverBandwidth) {
    const Bytes tensor{602'112};
    const struct {
        const char* name;
        Bytes size;
        BytesPerSecond link;
        double us;
        double within;
    } cases[] = {
        {"network", tensor, gigabitsPerSecond(5), 963, 0.5},
        {"PCIe 3", tensor, pcieBandwidth(3, 16), 38.2, 0.05},
        {"PCIe 4", tensor, pcieBandwidth(4, 16), 19.1, 0.05},
        {"NVLink", tensor, gpuWithId("h100-sxm").nvlink.value(), 1.3, 0.05},
        {"a g4dn's 8 lanes", tensor, pcieShareOf(*builtinCatalog().instance("g4dn.xlarge")), 76, 0.5},
        {"small weights", {49e6}, pcieBandwidth(3, 16), 3100, 50},
        {"large weights", gigabytes(16.06), pcieBandwidth(3, 16), 1e6, 5e4},
    };
    for (const auto& row : cases)
        EXPECT_NEAR(inMicroseconds(transferTime(row.size, row.link)), row.us, row.within) << row.name;
    EXPECT_NEAR(amdahlLimit(0.7).value(), 1.43, 0.005);
    EXPECT_FALSE(amdahlLimit(0));
}

TEST(HardwareArithmetic, BandwidthIsPinsTimesTheirRate) {
    EXPECT_NEAR(busBandwidth({384, gigabitsPerSecond(12.5)}) / gigabytesPerSecond(1), 600, 0.5);
    EXPECT_NEAR(busBandwidth({5 * 1024, gigabitsPerSecond(2.43)}) / gigabytesPerSecond(1), 1555, 0.5);
    ASSERT_TRUE(gpuWithId("t4").memoryBus);
    for (const auto& gpu : builtinCatalog().gpus) {
        if (gpu->memoryBus) {
            EXPECT_NEAR(busBandwidth(*gpu->memoryBus) / gpu->bandwidth, 1, 0.002) << gpu->id;
        }
    }
}

TEST(HardwareArithmetic, SmActivityIsBusyTimeTimesTheSmsFilled) {
    EXPECT_NEAR(smActivity(PerSecond{58} * milliseconds(2.97), 0.5), 0.09, 0.005);
}

TEST(HardwareArithmetic, RegistersAndSharedMemoryLimitOccupancy) {
    const Occupancy byRegisters = occupancyOf({.registersPerThread = 64}, gpuWithId("a100-sxm-40"));
    EXPECT_EQ(byRegisters.threads, 1024);
    EXPECT_EQ(byRegisters.limit, SmResource::Registers);
    EXPECT_DOUBLE_EQ(byRegisters.share, 0.5);

    const Occupancy byShared = occupancyOf({.sharedPerBlock = kibibytes(32)}, gpuWithId("t4"));
    EXPECT_EQ(byShared.blocks, 2);
    EXPECT_EQ(byShared.limit, SmResource::SharedMemory);

    EXPECT_EQ(occupancyOf({.threadsPerBlock = 32}, gpuWithId("t4")).limit, SmResource::BlockSlots);
    EXPECT_FALSE(wavesOf({.sharedPerBlock = kibibytes(65)}, gpuWithId("t4")));
    EXPECT_FALSE(wavesOf({.threadsPerBlock = 1024, .registersPerThread = 65}, gpuWithId("t4")));
}

TEST(HardwareArithmetic, ThreadsComeInBlocksWarpsAndWaves) {
    const LaunchGrid small = gridOf({.threads = 14, .threadsPerBlock = 4});
    EXPECT_EQ(small.blocks, 4);
    EXPECT_EQ(small.idleThreads, 2);
    EXPECT_EQ(gridOf({.threads = 1'000'000}).warps, 31'250);

    // A T4 holds 4 blocks of 256 on each of 40 SMs, so 180 blocks are a full wave and 20 more on half the SMs.
    const Waves waves = wavesOf({.threads = 46'080}, gpuWithId("t4")).value();
    EXPECT_EQ(waves.blocksPerWave, 160);
    EXPECT_EQ(waves.count, 2);
    EXPECT_DOUBLE_EQ(waves.lastShare, 0.125);
    EXPECT_DOUBLE_EQ(waves.smShare, 0.75);
}

TEST(HardwareArithmetic, AWarpPaysForDivergenceAndStrides) {
    EXPECT_EQ(branchInstructions(10, 30, 31), 40);
    EXPECT_EQ(branchInstructions(10, 30, 1), 40);
    EXPECT_EQ(branchInstructions(10, 30, 32), 10);
    EXPECT_EQ(branchInstructions(10, 30, 0), 30);
    EXPECT_EQ(readTransactions({4}, 1), 1);
    EXPECT_EQ(readTransactions({4}, 2), 2);
    EXPECT_EQ(readTransactions({4}, 1000), 32);
}

TEST(HardwareArithmetic, MigSlicesMatchNvidiasProfiles) {
    EXPECT_DOUBLE_EQ(migSliceMemory(gpuWithId("a100-sxm-40")).value() / gpuWithId("a100-sxm-40").memory, 5.0 / 40);
    EXPECT_FALSE(migSliceMemory(gpuWithId("t4")));
}

TEST(HardwareArithmetic, TheRoofIsTheLowerOfTwoLimits) {
    const Roof t4{teraflops(65), gigabytesPerSecond(320)};
    EXPECT_DOUBLE_EQ(t4.ridge().value(), 203.125);
    EXPECT_DOUBLE_EQ(t4.attainable(100) / teraflops(1), 32);
    EXPECT_DOUBLE_EQ(t4.attainable(1000) / teraflops(1), 65);

    // A product of two 1,000 by 1,000 matrices does 2 GFLOP on three matrices of 2 MB.
    const Layer product{.flops = {2e6}, .parameters = 1e6, .inputValues = 1000, .outputValues = 1000};
    EXPECT_NEAR(batchWork(product, Precision::Fp16, 1000).intensity(), 333.3, 0.05);
    EXPECT_NEAR(batchWork(product, Precision::Fp16, 1).intensity(), 1, 0.005);
}

TEST(HardwareArithmetic, NoLaunchTakesMoreThanAnSmHas) {
    std::mt19937 random(7);
    const auto upTo = [&random](int most) { return std::uniform_int_distribution(1, most)(random); };
    for (int trial = 0; trial < 3000; ++trial) {
        const Gpu& gpu = *builtinCatalog().gpus[trial % builtinCatalog().gpus.size()];
        const Launch launch{upTo(5'000'000), upTo(1024), upTo(255), kibibytes(upTo(100) - 1)};
        const Occupancy occupancy = occupancyOf(launch, gpu);
        ASSERT_LE(occupancy.threads, gpu.maxThreadsPerSm);
        ASSERT_LE(occupancy.threads * launch.registersPerThread, gpu.registersPerSm);
        ASSERT_LE(launch.sharedPerBlock * occupancy.blocks, gpu.sharedMemoryPerSm);
        const LaunchGrid grid = gridOf(launch);
        ASSERT_EQ(grid.blocks * launch.threadsPerBlock - grid.idleThreads, launch.threads);
        if (const auto waves = wavesOf(launch, gpu)) {
            ASSERT_GE(waves->count * waves->blocksPerWave, grid.blocks);
            ASSERT_LT((waves->count - 1) * waves->blocksPerWave, grid.blocks);
        }
    }
}

} // namespace
} // namespace inferplan

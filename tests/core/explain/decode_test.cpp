#include "core/explain/decode.h"

#include "core/explain/roofline.h"
#include "core/explain/transformer.h"
#include "io/builtin/builtin.h"
#include "io/llm/hfconfig.h"

#include <gtest/gtest.h>

namespace inferplan {
namespace {

LanguageModel denseModel(const Transformer& shape, double bits) {
    return {"", parameterCount(shape), activeParameterCount(shape), bits, cacheValuesPerToken(shape)};
}

constexpr Transformer llama2Of7b{32, 4096, 32, 32, 128, 11'008, 32'000};
constexpr Transformer llama3Of8b{32, 4096, 32, 8, 128, 14'336, 128'256};
constexpr Transformer llama3Of70b{80, 8192, 64, 8, 128, 28'672, 128'256};

BytesPerSecond bandwidthOfGpu(std::string_view id) {
    return builtinCatalog().gpu(id)->bandwidth;
}

std::optional<DecodeHost> hostOn(std::string_view type, const LanguageModel& model, int context = 4096) {
    return decodeHost(model, context, {.instance = builtinCatalog().instance(type), .price = {1}});
}

TEST(DecodeCeiling, IsBandwidthOverWeights) {
    const LanguageModel& llama = exampleLanguageModel();
    EXPECT_EQ(llama.parameters, 8'030'261'248);
    EXPECT_NEAR(weightBytes(llama) / gigabytes(1), 16.06, 0.005);
    EXPECT_EQ(cacheBytesPerToken(llama).value, 131'072);
    EXPECT_NEAR(decodeCeiling(llama, bandwidthOfGpu("a10g")).value, 37, 0.5);
    EXPECT_NEAR(decodeCeiling(llama, bandwidthOfGpu("a100-sxm-40")).value, 97, 0.5);
}

TEST(DecodeCeiling, NoPublishedSingleStreamExceedsIt) {
    const BytesPerSecond a40 = gigabytesPerSecond(696); // Its rated figure; the catalog does not list it.
    const BytesPerSecond xeon = memoryBandwidth(*builtinCatalog().instance("m7i.16xlarge")).value();
    const double q4 = 4.5; // The smallest blocks of llama.cpp's Q4_K_M.
    const struct {
        const Transformer& shape;
        double bits;
        BytesPerSecond bandwidth;
        std::vector<double> tokensPerSecond;
    } cases[] = {
        // argonne-lcf/LLM-Inference-Bench@4211f5d4e9, Plots/All_results.csv, at 128 and at 1,024 tokens. It names
        // neither the precision nor the cards' variants: these are 16 bits on the SXM parts.
        {llama3Of8b, 16, bandwidthOfGpu("a100-sxm-40"), {71.8657, 68.9055}},
        {llama3Of70b, 16, bandwidthOfGpu("a100-sxm-40") * 4, {29.7789, 28.423}},
        {llama3Of8b, 16, bandwidthOfGpu("h100-sxm"), {142.737, 132.488}},
        {llama3Of70b, 16, bandwidthOfGpu("h100-sxm") * 4, {55.3552, 51.5582}},
        // XiongjieDai/GPU-Benchmarks-on-LLM-Inference@aa72e0ec86, README.md.
        {llama3Of8b, q4, bandwidthOfGpu("l40s"), {113.6}},
        {llama3Of8b, 16, bandwidthOfGpu("l40s"), {43.42}},
        {llama3Of70b, q4, bandwidthOfGpu("l40s"), {15.31}},
        {llama3Of8b, q4, a40, {88.95}},
        {llama3Of8b, 16, a40, {33.95}},
        {llama3Of70b, q4, a40, {12.08}},
        {llama3Of8b, q4, bandwidthOfGpu("a100-sxm-80"), {133.38}},
        {llama3Of8b, 16, bandwidthOfGpu("a100-sxm-80"), {53.18}},
        {llama3Of70b, q4, bandwidthOfGpu("a100-sxm-80"), {24.33}},
        {llama3Of8b, q4, bandwidthOfGpu("h100-pcie"), {144.49}},
        {llama3Of8b, 16, bandwidthOfGpu("h100-pcie"), {67.79}},
        {llama3Of70b, q4, bandwidthOfGpu("h100-pcie"), {25.01}},
        // intel/intel-extension-for-pytorch@6d3ba89cf9, docs/tutorials/performance.md.
        {llama2Of7b, 8, xeon, {26.32}},
    };
    for (const auto& row : cases) {
        const double ceiling = decodeCeiling(denseModel(row.shape, row.bits), row.bandwidth).value;
        for (const double published : row.tokensPerSecond) {
            EXPECT_LE(published, ceiling);
            EXPECT_GT(published, ceiling / 4) << "A ceiling this far off would say nothing.";
        }
    }
}

TEST(DecodeHosts, TakeAsFewDevicesAsHoldTheModel) {
    const LanguageModel small = denseModel(llama3Of8b, 16);
    const LanguageModel large = denseModel(llama3Of70b, 16);
    const struct {
        const char* type;
        const LanguageModel& model;
        int devices;
        int machines;
        Interconnect link;
    } cases[] = {
        {"g5.xlarge", small, 1, 1, Interconnect::None},     {"g4dn.xlarge", small, 2, 2, Interconnect::Network},
        {"g4dn.12xlarge", small, 2, 1, Interconnect::Pcie}, {"p4d.24xlarge", large, 4, 1, Interconnect::NvLink},
        {"c6i.4xlarge", small, 1, 1, Interconnect::None},
    };
    for (const auto& row : cases) {
        const DecodeHost host = hostOn(row.type, row.model).value();
        EXPECT_EQ(host.devices, row.devices) << row.type;
        EXPECT_EQ(host.machines, row.machines) << row.type;
        EXPECT_EQ(host.interconnect, row.link) << row.type;
    }
    EXPECT_NEAR(hostOn("g4dn.xlarge", small)->ceiling.value().value, 320 / 16.06, 0.01);
    EXPECT_NEAR(hostOn("g4dn.12xlarge", small)->ceiling.value().value, 640 / 16.06, 0.01);
    EXPECT_FALSE(hostOn("g6f.xlarge", small));
    EXPECT_EQ(hostOn("g5.xlarge", small, 100'000).value().devices, 2); // Its cache alone is 13 GB.
}

TEST(DecodeHosts, PriceEveryCopyThatAMachineHolds) {
    // At $1 an hour, a million tokens at 37.36 a second cost $7.44. Eight GPUs at 96.82 each cost $0.359.
    EXPECT_NEAR(hostOn("g5.xlarge", exampleLanguageModel())->perMillionTokens.value().value, 7.44, 0.005);
    EXPECT_NEAR(hostOn("p4d.24xlarge", exampleLanguageModel())->perMillionTokens.value().value, 0.359, 0.0005);
}

} // namespace
} // namespace inferplan

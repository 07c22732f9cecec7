#include "io/export/kubernetes.h"
#include "io/export/tritonexport.h"

#include "io/benchmarks/tritonconfig.h"
#include "io/export/exportfolder.h"
#include "support/deployments.h"

#include <gmock/gmock.h>

#include <random>

namespace inferplan {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Deployment, NamesAreDnsLabels) {
    const std::pair<std::string, std::string> cases[] = {{"ResNet-50 v1.5", "resnet-50-v1-5"},
                                                         {"  <b>x</b>\n", "b-x-b"},
                                                         {"=1+1", "model-1-1"},
                                                         {"模型", "model"},
                                                         {"Détecteur Ü", "detecteur-u"},
                                                         {"De\u0301tecteur", "detecteur"},
                                                         {"../\"up\"", "up"},
                                                         {std::string(39, 'a') + " b", std::string(39, 'a')}};
    for (const auto& [name, label] : cases)
        EXPECT_EQ(deploymentName(name), label);
}

TEST(Deployment, TheQueueHoldsWhatTheTargetLeavesTimeFor) {
    const QueueSpec t4{.curve = BatchCurve::fromLine({milliseconds(2.2), milliseconds(0.77)}), .maxBatch = 32};
    EXPECT_EQ(queueLimitWithin(t4, milliseconds(100)), 120); // 1,192 a second.
    EXPECT_EQ(queueLimitWithin(t4, milliseconds(-5)), 32) << "A full batch must always fit.";
    // Of the 100 ms, preparation takes 6 and the gateway's link 0.77.
    EXPECT_EQ(deployed(referenceScenario()).queueLimit, 112);
    Scenario own = referenceScenario();
    own.batching.queueLimit = 64;
    EXPECT_EQ(deployed(own).queueLimit, 64);
}

TEST(Deployment, TheLoadTestExpectsTheReferenceQueue) {
    const LoadTest test = deployed(referenceScenario()).loadTest;
    EXPECT_EQ(test.rate, PerSecond{500});
    EXPECT_NEAR(test.result.meanBatch, 2.06, 0.02);
    EXPECT_NEAR(test.result.busy, 0.92, 0.01);
    EXPECT_NEAR(inMilliseconds(test.result.latency->quantile(0.99)), 12.0, 0.3);

    // One request at a time is an M/D/1 queue, whose mean wait at half load is half the service time.
    Scenario single = bareScenario(50);
    single.model = timedModel("t4", Precision::Fp16, 0, 10);
    single.batching.maxBatch = 1;
    const LoadTest alone = deployed(single).loadTest;
    EXPECT_NEAR(inMilliseconds(alone.meanCompute), 10, 1e-6);
    EXPECT_NEAR(inMilliseconds(alone.meanWait.value()), 5, 0.1);
}

TEST(TritonExport, ImportsToTheSameSettingsWhateverTheName) {
    const std::vector<std::string> pieces{"\"",  "\\",   "\n",
                                          "#",   "}",    "{",
                                          " ",   "é",    "模",
                                          "../", "=1+1", "max_batch_size: 1",
                                          "A",   "7",    std::string(1, '\0')};
    std::mt19937 random(4);
    for (int round = 0; round < 40; ++round) {
        Scenario scenario = bareScenario(20);
        scenario.model = timedModel("t4", Precision::Fp16, 2.2, 0.77);
        scenario.model.name.clear();
        for (auto count = 1 + random() % 12; count > 0; --count)
            scenario.model.name += pieces[random() % pieces.size()];
        scenario.batching.maxBatch = 1 + static_cast<int>(random() % 256);
        scenario.batching.maxDelay = microseconds(static_cast<double>(round % 2 == 0 ? 0 : random() % 20'000));
        const Side side = round % 4 == 0 ? Side::Cpu : Side::Gpu;
        const Deployment deployment = deployed(scenario, side);
        const std::string text = exportFiles(deployment, "", "").front().content;

        ASSERT_TRUE(isTritonConfig(text));
        const TritonConfig config = readTritonConfig({text, "config.pbtxt"});
        const QueueSpec& queue = deployment.option.queue;
        EXPECT_EQ(
            config.batching,
            (Batching{.maxBatch = queue.maxBatch, .maxDelay = queue.maxDelay, .queueLimit = deployment.queueLimit}))
            << text;
        EXPECT_EQ(side == Side::Cpu ? config.cpuInstances : config.instancesPerGpu, queue.workers);
        EXPECT_EQ(config.name, deployment.name);
        EXPECT_THAT(config.name, testing::MatchesRegex("[a-z]([a-z0-9-]{0,38}[a-z0-9])?"));
        EXPECT_THAT(config.preferredSizes, testing::IsEmpty());
        EXPECT_THAT(config.warnings, testing::IsEmpty());
    }
}

TEST(TritonExport, GivesOpenVinoAStreamForEachWorkerAndPadsItsBatches) {
    Scenario scenario = referenceScenario();
    scenario.cpu.runtime = Runtime::OpenVino;
    Deployment deployment = deployed(scenario, Side::Cpu);
    deployment.instances = 4;
    deployment.option.coresPerWorker = 2;
    const auto has = [](const std::string& key, const std::string& value) {
        return HasSubstr("key: \"" + key + "\"\n  value { string_value: \"" + value + "\" }");
    };
    deployment.option.queue.maxBatch = 1;
    EXPECT_THAT(tritonConfigText(deployment), AllOf(has("NUM_STREAMS", "4"), has("INFERENCE_NUM_THREADS", "8"),
                                                    Not(HasSubstr("PADDING")), Not(HasSubstr("HINT_BF16"))));
    EXPECT_THAT(deploymentsYaml(deployment), HasSubstr("ONEDNN_MAX_CPU_ISA"));
    deployment.option.queue.maxBatch = 2;
    deployment.option.precision = Precision::Bf16;
    EXPECT_THAT(tritonConfigText(deployment), AllOf(has("ENABLE_BATCH_PADDING", "YES"), has("HINT_BF16", "YES")));
    EXPECT_THAT(deploymentsYaml(deployment), Not(HasSubstr("ONEDNN_MAX_CPU_ISA")));
}

TEST(TritonExport, WarmsUpTheInputsThatAreNamed) {
    Scenario scenario = referenceScenario();
    scenario.deployment.modelInputs = "input:0=UINT8, sizes = int32:2";
    const std::string text = tritonConfigText(deployed(scenario));
    EXPECT_THAT(text, AllOf(HasSubstr("key: \"input:0\"\n    value { data_type: TYPE_UINT8 dims: [3, 224, 224]"),
                            HasSubstr("TYPE_INT32 dims: [2]")));
    EXPECT_EQ(readTritonConfig({text, "config.pbtxt"}).batching.maxBatch, 32);
}

} // namespace
} // namespace inferplan

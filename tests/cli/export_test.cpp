#include "io/files/files.h"
#include "io/scenario/checks.h"
#include "support/runcli.h"
#include "support/scratchfolder.h"

#include <gmock/gmock.h>

namespace inferplan {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ExportCommand : public testing::Test {
protected:
    CliRun run(const std::string& flags) const {
        return runCli("export --duration 10min " + flags, {"-o", m_target.string()});
    }
    std::string written(const char* name) const { return readFile(m_target / name, limits::maxFileSize); }
    std::filesystem::path pathOf(const char* name) const { return m_target / name; }
    void put(const char* name, std::string_view content) const { writeFileAtomically(m_target / name, content); }

private:
    ScratchFolder m_scratch;
    std::filesystem::path m_target = m_scratch.path() / "new" / "déploy here";
};

TEST_F(ExportCommand, WritesTheSettingsAndTheLoadTest) {
    const CliRun result = run("--side gpu --max-batch 16 --max-delay-ms 5");
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.out, HasSubstr("--request-rate-range=500 --request-distribution=poisson"));
    EXPECT_THAT(written("config.pbtxt"),
                AllOf(HasSubstr("max_batch_size: 16\n"), HasSubstr("max_queue_delay_microseconds: 5000\n")));
    EXPECT_THAT(written("deployment.yaml"), HasSubstr("g4dn.xlarge"));
    EXPECT_THAT(written("hpa.yaml"), HasSubstr("behavior:"));
    EXPECT_THAT(written("DEPLOY.md"), AllOf(HasSubstr("Turing, compute capability 7.5"),
                                            HasSubstr("--maxShapes='*:16x3x224x224'"), HasSubstr("| p99 latency |")));
}

TEST_F(ExportCommand, SaysWhenThePlanMissesItsTarget) {
    const CliRun result = run("--side gpu --instance g4dn.xlarge --count 2 --max-batch 1 --json");
    EXPECT_EQ(result.status, 1) << result.err;
    EXPECT_EQ(result.json()["meets_target"], false);
    EXPECT_TRUE(result.json()["load_test"]["p99_ms"].is_null());
    EXPECT_THAT(written("DEPLOY.md"), HasSubstr("misses the target"));
}

TEST_F(ExportCommand, WarnsWhenTheAutoscalerMayShrinkTheFleet) {
    const ScratchFolder folder;
    const std::filesystem::path scenario = folder.path() / "scaled.json";
    writeFileAtomically(scenario,
                        R"({"format_version": 1, "model": "resnet50", "traffic": {"peak_per_s": 500},
        "replay": {"autoscaler": {"min_machines": 1, "enabled": true}}})");
    EXPECT_THAT(run("--side gpu " + scenario.string()).out, HasSubstr("may shrink this fleet to 1 server,"));
    EXPECT_THAT(run("--side gpu").out, testing::Not(HasSubstr("shrink")));
}

TEST_F(ExportCommand, SaysWhenTheReplayMissesAndNamesThePool) {
    const std::string surge =
        "--side gpu --autoscale --pattern constant --event surge,at=1min,factor=4,for=1min --json";
    const CliRun missed = run(surge + " --min-machines 4");
    EXPECT_THAT(missed.err, AllOf(HasSubstr("misses its target"), HasSubstr("preprocessing servers are at fault")));
    EXPECT_EQ(missed.json()["replay"]["pool_at_fault"], "gateways");
    EXPECT_THAT(written("DEPLOY.md"), HasSubstr("preprocessing servers are at fault"));
    const CliRun mended = run(surge + " --min-machines 4 --min-gateways 5");
    EXPECT_EQ(mended.err, "");
    EXPECT_EQ(mended.json()["replay"]["meets_target"], true);
    EXPECT_EQ(mended.json()["gateways"]["min_machines"], 5);
}

TEST_F(ExportCommand, ExportsAFleetThatIsTooLargeToReplay) {
    const CliRun result = run("--side gpu --instance g4dn.xlarge --count 5001 --json");
    EXPECT_EQ(result.json()["servers"]["min_machines"], 5001);
    EXPECT_TRUE(result.json()["replay"].is_null());
}

TEST_F(ExportCommand, GivesEveryInputItsShapeInTheCommands) {
    ASSERT_EQ(run("--side gpu --model bert_base_128 --max-batch 8 --model-inputs ids=int64,mask=int32:64").err, "");
    EXPECT_THAT(written("DEPLOY.md"), AllOf(HasSubstr("--maxShapes=ids:8x128,mask:8x64"), HasSubstr("--shape ids:128"),
                                            HasSubstr("--shape mask:64"), HasSubstr("--includeDataTransfers")));
}

TEST_F(ExportCommand, RefusesWhatItCannotExport) {
    const std::pair<const char*, const char*> cases[] = {{"--side gpu --region mx-central-1", "no GPU fleet"},
                                                         {"--model-store /models", "s3://"},
                                                         {"--model-store s3://$(HOME)", "s3://"},
                                                         {"--server-image a;b", "container image"},
                                                         {"--prometheus-url prometheus:9090", "http://"},
                                                         {"--model-inputs images", "images=uint8"},
                                                         {"--model-inputs a\"b=uint8", "images=uint8"},
                                                         {"--model-inputs a=uint8,a=fp32", "twice"}};
    for (const auto& [flags, message] : cases) {
        const CliRun result = run(flags);
        EXPECT_EQ(result.status, 2) << flags;
        EXPECT_THAT(result.err, HasSubstr(message)) << flags;
    }
}

TEST_F(ExportCommand, WritesAllOfItsFilesOrNone) {
    ASSERT_EQ(run("--side gpu").status, 0);
    const std::string before = written("config.pbtxt");
    std::filesystem::remove(pathOf("DEPLOY.md"));
    std::filesystem::create_directory(pathOf("DEPLOY.md"));
    EXPECT_EQ(run("--side cpu --force").status, 2);
    EXPECT_EQ(written("config.pbtxt"), before);
}

TEST_F(ExportCommand, ReplacesItsOwnFilesButNotTheUsers) {
    ASSERT_EQ(run("--side gpu").status, 0);
    ASSERT_EQ(run("--side cpu").status, 0);
    EXPECT_THAT(written("config.pbtxt"), HasSubstr("KIND_CPU"));
    put("hpa.yaml", "mine");
    const CliRun refused = run("--side gpu");
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, AllOf(HasSubstr("hpa.yaml"), HasSubstr("--force")));
    EXPECT_EQ(written("hpa.yaml"), "mine");
    EXPECT_THAT(written("config.pbtxt"), HasSubstr("KIND_CPU"));
    EXPECT_EQ(run("--side gpu --force").status, 0);
    EXPECT_NE(written("hpa.yaml"), "mine");
}

TEST_F(ExportCommand, AModelsNameStaysText) {
    const ScratchFolder folder;
    const std::filesystem::path profile = folder.path() / "model.json";
    writeFileAtomically(profile, R"({"name": "<b>x</b>\n# y", "flops_per_item": 1e9})");
    const CliRun result =
        runCli("export --side gpu --duration 1min", {"--model", profile.string(), "-o", folder.path().string()});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(readFile(folder.path() / "DEPLOY.md", limits::maxFileSize),
                HasSubstr(R"(Deploying \<b\>x\</b\> \# y)"));
}

TEST(Examples, GiveTheAnswersThatTheyAreThereToShow) {
    EXPECT_EQ(runCli("plan --example cameras --instance g4dn.xlarge --json").json()["gpu"]["count"], 10);
    const auto bursts = runCli("plan --example bursts --json").json()["gpu"];
    EXPECT_NEAR(bursts["latency_ms"].get<double>(), 233, 5);
    EXPECT_EQ(runCli("plan --example small-service --json").json()["verdict"], "tie");
}

} // namespace
} // namespace inferplan

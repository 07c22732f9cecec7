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
    CliRun run(const std::string& flags) const { return runCli("export " + flags, {"-o", m_target.string()}); }
    std::string written(const char* name) const { return readFile(m_target / name, limits::maxFileSize); }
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
                                            HasSubstr("--maxShapes=input:16x3x224x224"), HasSubstr("| p99 latency |")));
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
    const CliRun result = runCli("export --side gpu", {"--model", profile.string(), "-o", folder.path().string()});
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

#include "io/catalog/usercatalog.h"
#include "io/files/files.h"
#include "support/fixtures.h"
#include "support/runcli.h"

#include <gmock/gmock.h>

#include <sys/wait.h>
#include <unistd.h>

namespace inferplan {
namespace {

/// Runs each test in a folder of its own, which holds one input of each kind.
class InputsOfACommand : public testing::Test {
protected:
    void SetUp() override {
        std::filesystem::copy(fixture("import/open_shape.onnx"), m_folder.pathOf("m.onnx"));
        std::filesystem::current_path(m_folder.pathOf(""));
        m_folder.write("s.json",
                       R"({"model": "resnet50", "traffic": {"peak_per_s": 5}, "search": {"instance": "g5"}})");
        m_folder.write("p.json", R"({"name": "Mine", "flops_per_item": 1e9})");
        m_folder.write("t.csv", "time,requests_per_second\n2025-03-01T12:00:00Z,5\n2025-03-01T12:01:00Z,7\n");
        m_folder.write("b.csv", "batch,latency_ms\n1,3\n8,9\n");
        m_folder.write("user-catalog.json", "{}");
        std::filesystem::create_symlink("s.json", "soft.pdf");
        std::filesystem::create_hard_link("s.json", "DEPLOY.md");
    }
    void TearDown() override { std::filesystem::current_path(m_before); }

    static std::string contentOf(const char* name) { return readFile(name, Bytes{1e6}); }

private:
    ScratchDataFolder m_folder;
    std::filesystem::path m_before = std::filesystem::current_path();
};

TEST_F(InputsOfACommand, AreNeverOverwritten) {
    const std::pair<const char*, const char*> cases[] = {
        {"report s.json -o s.json", "s.json"},
        {"report s.json -o soft.pdf", "s.json"},
        {"plan s.json --csv ./s.json", "s.json"},
        {"plan s.json --csv DEPLOY.md", "s.json"},
        {"export s.json -o . --force", "DEPLOY.md"},
        {"replay --traffic t.csv --csv t.csv", "t.csv"},
        {"plan --traffic t.csv --save t.csv", "t.csv"},
        {"plan --model p.json --save p.json", "p.json"},
        {"report --model p.json -o p.json", "p.json"},
        {"import b.csv --device t4 --precision fp16 -o b.csv", "b.csv"},
        {"import b.csv --device t4 --precision fp16 --model m.onnx -o m.onnx", "m.onnx"},
        {"plan --save user-catalog.json", "user-catalog.json"},
    };
    for (const auto& [line, input] : cases) {
        const std::string before = contentOf(input);
        const CliRun run = runCli(line);
        EXPECT_EQ(run.status, 2) << line;
        EXPECT_THAT(run.err, testing::HasSubstr("would overwrite")) << line;
        EXPECT_EQ(contentOf(input), before) << line;
    }
    EXPECT_THAT(runCli("plan --save out --csv ./out").err, testing::HasSubstr("Two outputs"));
}

TEST_F(InputsOfACommand, CanBeUpdatedInPlace) {
    EXPECT_EQ(runCli("plan s.json --name Renamed --save s.json").status, 0);
    EXPECT_THAT(contentOf("s.json"), testing::HasSubstr("Renamed"));
    EXPECT_EQ(runCli("import p.json b.csv --device t4 --precision fp16 -o p.json").status, 0);
    EXPECT_EQ(runCli("import b.csv --model p.json --device l4 --precision fp16 -o p.json").status, 0);
    EXPECT_THAT(contentOf("p.json"), testing::AllOf(testing::HasSubstr("\"t4\""), testing::HasSubstr("\"l4\"")));
}

TEST(PrintedCommands, AreSafeToPaste) {
    const ScratchDataFolder folder;
    const std::string table =
        folder.write("t.csv", "model,batch,latency_ms\nx'$(echo RAN)',1,3\nx'$(echo RAN)',2,4\ny,1,5\ny,2,6\n");
    EXPECT_THAT(runCli("import", {table}).err, testing::HasSubstr(R"(--series 'x'\''$(echo RAN)'\''')"));
    const std::string profile = folder.pathOf("my $model.json");
    EXPECT_THAT(runCli("import --series y --device t4 --precision fp16", {table, "-o", profile}).out,
                testing::HasSubstr("--model '" + profile + "'"));
}

TEST(UserCatalogLock, KeepsEveryPriceThatIsSetAtTheSameTime) {
    const ScratchDataFolder folder;
    std::vector<pid_t> writers;
    for (const char* type : {"g4dn.xlarge", "c6i.xlarge", "g5.xlarge", "c6a.large"}) {
        writers.push_back(fork());
        if (writers.back() == 0)
            std::_Exit(runCli("prices set", {type, "0.4"}).status);
    }
    for (const pid_t writer : writers) {
        int status = -1;
        waitpid(writer, &status, 0);
        EXPECT_EQ(status, 0);
    }
    EXPECT_EQ(loadUserCatalog().prices.size(), writers.size());
}

TEST(DataFolderDeathTest, IsWhereTheEnvironmentSays) {
    const struct {
        const char* home;
        const char* xdgDataHome;
        const char* chosen;
        const char* folder;
    } cases[] = {
        {"/home/a", "", "", "/home/a/.local/share/inferplan"},
        {"/home/a", "relative", "", "/home/a/.local/share/inferplan"},
        {"", "/data", "", "/data/inferplan"},
        {"/home/a", "/data", "/mine", "/mine"},
        {"", "", "", ""},
    };
    for (const auto& row : cases) {
        const auto printFolder = [&row] {
            setenv("HOME", row.home, 1);
            setenv("XDG_DATA_HOME", row.xdgDataHome, 1);
            setenv("INFERPLAN_DATA_DIR", row.chosen, 1);
            std::fputs(("<" + dataFolder().string() + ">").c_str(), stderr);
            std::_Exit(0);
        };
        EXPECT_EXIT(printFolder(), testing::ExitedWithCode(0), std::string("<") + row.folder + ">");
    }
}

} // namespace
} // namespace inferplan

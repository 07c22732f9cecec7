#include "core/text/inputerror.h"
#include "io/builtin/builtin.h"
#include "io/files/files.h"
#include "io/scenario/scenariofile.h"

#include <gmock/gmock.h>

#include <csignal>

#include <sys/resource.h>
#include <unistd.h>

namespace inferplan {
namespace {

class InterruptedSaveDeathTest : public testing::Test {
protected:
    void SetUp() override {
        std::filesystem::create_directories(folder);
        saveScenario(referenceScenario(), file);
        edited.name = "Edited";
    }
    void TearDown() override {
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
        std::filesystem::remove_all(folder);
    }

    /// The kernel stops any write past this many bytes: by killing the process, or with an error if that is ignored.
    static void leaveRoomFor(rlim_t bytes) {
        const rlimit noCore{0, 0};
        const rlimit room{bytes, RLIM_INFINITY};
        setrlimit(RLIMIT_CORE, &noCore);
        setrlimit(RLIMIT_FSIZE, &room);
    }

    [[noreturn]] void saveAndReport() const {
        try {
            saveScenario(edited, file);
        } catch (const InputError& error) {
            leaveRoomFor(RLIM_INFINITY);
            std::fputs(error.what(), stderr);
            std::_Exit(2);
        }
        std::_Exit(0);
    }

    void expectTheOldFileWhole() const { EXPECT_TRUE(loadScenario(file, builtinCatalog()) == referenceScenario()); }

    std::filesystem::path folder = std::filesystem::temp_directory_path() / ("interrupted-" + std::to_string(getpid()));
    std::filesystem::path file = folder / "plan.json";
    Scenario edited = referenceScenario();
};

TEST_F(InterruptedSaveDeathTest, AKillAtAnyByteLeavesTheOldFile) {
    for (const std::size_t written : {std::size_t{0}, std::size_t{100}, scenarioToJson(edited).size() - 1}) {
        EXPECT_EXIT((leaveRoomFor(written), saveAndReport()), testing::KilledBySignal(SIGXFSZ), "");
        expectTheOldFileWhole();
    }
}

TEST_F(InterruptedSaveDeathTest, ADiskThatFillsGivesAMessageAndLeavesNoLitter) {
    EXPECT_EXIT((std::signal(SIGXFSZ, SIG_IGN), leaveRoomFor(100), saveAndReport()), testing::ExitedWithCode(2),
                "plan.json: cannot be written");
    expectTheOldFileWhole();
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
}

TEST_F(InterruptedSaveDeathTest, AReadOnlyFolderGivesAMessage) {
    using std::filesystem::perms;
    std::filesystem::permissions(file, perms::all);
    std::filesystem::permissions(folder, perms::all & ~(perms::owner_write | perms::group_write | perms::others_write));
    constexpr uid_t nobody = 65534; // Root may write anywhere.
    const auto saveAsAUser = [this] {
        if (geteuid() != 0 || seteuid(nobody) == 0)
            saveAndReport();
    };
    EXPECT_EXIT(saveAsAUser(), testing::ExitedWithCode(2), "plan.json: cannot be written .Permission denied");
    expectTheOldFileWhole();
}

} // namespace
} // namespace inferplan

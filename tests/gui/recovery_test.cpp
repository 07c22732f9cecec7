#include "app/document/recovery.h"
#include "core/planning/edits.h"
#include "gui/windowtest.h"
#include "io/builtin/builtin.h"

#include <QApplication>
#include <QDir>
#include <QMessageBox>
#include <QProcess>
#include <QSignalSpy>

#include <csignal>

namespace inferplan {
namespace {

constexpr auto crashVariable = "INFERPLAN_TEST_CRASH_FILE";
constexpr auto crashDataVariable = "INFERPLAN_TEST_CRASH_DATA";

class RecoveryTest : public WindowTest {
protected:
    void editPeak(double peak) {
        window->document().edit("Peak", [peak](Scenario& s) { setPeakRate(s, {peak}); });
    }

    /// Runs the current test again in another process, where it saves a file, edits it, and is killed.
    void crashAnotherWindow() {
        if (qEnvironmentVariableIsSet(crashVariable)) {
            qputenv("INFERPLAN_DATA_DIR", qgetenv(crashDataVariable));
            const Recovery recovery(window->document());
            window->document().saveAs(qEnvironmentVariable(crashVariable));
            editPeak(1234);
            QSignalSpy(&recovery, &Recovery::copyWritten).wait(60'000);
            std::raise(SIGKILL);
        }
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(crashVariable, savedFile());
        environment.insert(crashDataVariable, qEnvironmentVariable("INFERPLAN_DATA_DIR"));
        environment.insert("TMPDIR", folder.path());
        QProcess other;
        other.setProcessEnvironment(environment);
        const QString test = testing::UnitTest::GetInstance()->current_test_info()->name();
        other.start(QApplication::applicationFilePath(), {"--gtest_filter=RecoveryTest." + test});
        ASSERT_TRUE(other.waitForFinished(120'000));
        ASSERT_EQ(other.exitStatus(), QProcess::CrashExit);
    }

    void startAgain() { Recovery(window->document()).offerLostWork(window.get(), builtinCatalog()); }

    [[nodiscard]] QString savedFile() const { return folder.filePath("plan für später.json"); }
};

TEST_F(RecoveryTest, RestoresAnEditAfterACrash) {
    crashAnotherWindow();
    expectMessage(QMessageBox::Yes);
    startAgain();
    EXPECT_THAT(lastMessage, testing::HasSubstr("plan für später.json"));
    EXPECT_EQ(scenario().traffic.peak.value, 1234);
    EXPECT_EQ(window->document().path(), savedFile());
    EXPECT_TRUE(window->document().isModified());
    EXPECT_FALSE(window->document().hasChangedOnDisk());
    startAgain(); // Any dialog would fail the test.
}

TEST_F(RecoveryTest, KeepsTheCopyUntilItIsRestoredOrDiscarded) {
    crashAnotherWindow();
    for (const int answer : {QMessageBox::Cancel, QMessageBox::Discard}) {
        expectMessage(answer);
        startAgain();
        EXPECT_EQ(scenario().traffic.peak.value, 500);
    }
    startAgain();
}

TEST_F(RecoveryTest, KnowsThatTheFileChangedAfterTheCrash) {
    crashAnotherWindow();
    writeFile("plan für später.json", "{}");
    expectMessage(QMessageBox::Yes);
    startAgain();
    EXPECT_TRUE(window->document().hasChangedOnDisk());
}

TEST_F(RecoveryTest, MakesNothingInTheWorkingFolderWithoutAHome) {
    const QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    const QString workingFolder = QDir::currentPath();
    const auto variables = {"HOME", "XDG_DATA_HOME", "INFERPLAN_DATA_DIR"};
    std::ranges::for_each(variables, qunsetenv);
    QDir::setCurrent(folder.path());
    {
        Recovery recovery(window->document());
        recovery.offerLostWork(window.get(), builtinCatalog());
        EXPECT_TRUE(QDir().isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot));
    }
    QDir::setCurrent(workingFolder);
    for (const char* variable : variables)
        qputenv(variable, environment.value(variable).toLocal8Bit());
}

TEST_F(RecoveryTest, LeavesARunningWindowsCopyAlone) {
    const Recovery running(window->document());
    editPeak(77);
    ASSERT_TRUE(QSignalSpy(&running, &Recovery::copyWritten).wait(60'000));
    startAgain();
    EXPECT_EQ(lastMessage, "");
}

} // namespace
} // namespace inferplan

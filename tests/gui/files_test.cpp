#include "gui/windowtest.h"

#include "io/builtin/builtin.h"
#include "io/scenario/scenariofile.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QTest>

namespace inferplan {
namespace {

using testing::HasSubstr;
using Files = WindowTest;

constexpr auto detectorProfile = R"({"name": "Detector <b>v2</b>", "timings": [
    {"device": "t4", "precision": "fp16", "fixed_ms": 4, "per_item_ms": 0.5, "includes_transfers": true}]})";

TEST_F(Files, AProfileLoadsFromTheMenuAndIsUndone) {
    expectFileDialog(writeFile("detector.json", detectorProfile));
    trigger("loadModelAction");
    awaitAnswer();
    EXPECT_EQ(child<QComboBox>("model").currentText(), "Detector <b>v2</b>");
    EXPECT_EQ(textOf("basis", "gpuCard"), "measured");
    EXPECT_EQ(scenario().model.timings.at(0).curve.time(32), milliseconds(20)); // 4 + 0.5 x 32 ms.
    window->document().undoStack().undo();
    EXPECT_EQ(scenario(), referenceScenario());
}

TEST_F(Files, ADroppedProfileLoads) {
    dropFile(writeFile("detector.json", detectorProfile));
    EXPECT_TRUE(eventually([&] { return scenario().model.name == "Detector <b>v2</b>"; }));
}

TEST_F(Files, AWrongFileIsExplainedAndChangesNothing) {
    type("peak", "750");
    const Scenario before = scenario();
    const struct {
        const char* name;
        const char* content;
        const char* named;
    } cases[] = {
        {"negative.json", R"({"name": "x", "flops_per_item": -1})", "flops_per_item"},
        {"cut.json", R"({"name": "x", "flo)", "cut.json"},
        {"empty.json", "", "empty.json"},
        {"scenario.json", R"({"model": "resnet50", "traffic": {"peak_per_s": -3}})", "peak_per_s"},
    };
    for (const auto& row : cases) {
        expectMessage(QMessageBox::Ok);
        EXPECT_FALSE(window->files().openFile(writeFile(row.name, row.content)));
        EXPECT_THAT(lastMessage, HasSubstr(row.named));
        EXPECT_EQ(scenario(), before) << row.name;
    }
}

TEST_F(Files, AScenarioIsSavedWithItsModelAndReopened) {
    window->files().openFile(writeFile("detector.json", detectorProfile));
    type("peak", "1200");
    type("percentile", "99.9");
    EXPECT_TRUE(window->isWindowModified());
    const Scenario saved = scenario();
    expectFileDialog(folder.filePath("mine"));
    trigger("saveAction");
    EXPECT_FALSE(window->isWindowModified());
    EXPECT_TRUE(window->windowTitle().startsWith("mine.json"));

    trigger("newAction");
    EXPECT_TRUE(isBuiltin(scenario().model));
    auto& recent = child<QMenu>("recentMenu");
    emit recent.aboutToShow();
    recent.actions().at(0)->trigger();
    EXPECT_EQ(scenario(), saved);
    EXPECT_FALSE(window->document().undoStack().canUndo());
}

TEST_F(Files, SavingTakesInWhatIsStillBeingTyped) {
    auto& box = child<QWidget>("latency");
    box.setFocus();
    QTest::keyClick(&box, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&box, "40");
    expectMessage(QMessageBox::Cancel);
    EXPECT_FALSE(window->close());
    EXPECT_EQ(scenario().target.latency, milliseconds(40));
}

TEST_F(Files, ChangesAreNeverLostWithoutAsking) {
    type("peak", "900");
    QAction* example = child<QMenu>("examplesMenu").actions().at(0);
    expectMessage(QMessageBox::Cancel);
    example->trigger();
    EXPECT_EQ(scenario().traffic.peak.value, 900);

    expectMessage(QMessageBox::Save);
    expectDialog([](QDialog& dialog) { dialog.reject(); });
    trigger("newAction");
    EXPECT_EQ(scenario().traffic.peak.value, 900);

    expectMessage(QMessageBox::Discard);
    example->trigger();
    EXPECT_EQ(scenario(), exampleScenario(exampleScenarios().at(0).id));
}

TEST_F(Files, OpeningTheOpenFileShowsWhatWasJustSavedToIt) {
    const QString path = writeFile("s.json", R"({"model": "resnet50", "traffic": {"peak_per_s": 11}})");
    window->files().openFile(path);
    for (const auto& [answer, peak] : {std::pair(QMessageBox::Discard, 11), std::pair(QMessageBox::Save, 33)}) {
        type("peak", "33");
        expectMessage(answer);
        EXPECT_TRUE(window->files().openFile(path));
        EXPECT_EQ(scenario().traffic.peak.value, peak);
        EXPECT_FALSE(window->isWindowModified());
    }
}

TEST_F(Files, AFailedSaveKeepsTheChanges) {
    window->document().reset(referenceScenario(), folder.filePath("gone/mine.json"));
    type("peak", "900");
    expectMessage(QMessageBox::Ok);
    trigger("saveAction");
    EXPECT_THAT(lastMessage, HasSubstr("mine.json"));
    EXPECT_TRUE(window->isWindowModified());
}

TEST_F(Files, SavingAsksBeforeReplacingAFileThatChangedOnDisk) {
    const auto withPeak = [this](const QByteArray& peak) {
        return writeFile("s.json", R"({"model": "resnet50", "traffic": {"peak_per_s": )" + peak + "}}");
    };
    const auto peakIn = [](const QString& path) {
        return loadScenario(path.toStdString(), builtinCatalog()).traffic.peak.value;
    };
    const QString path = withPeak("11");
    window->files().openFile(path);
    type("peak", "33");
    withPeak("22");
    expectMessage(QMessageBox::Cancel);
    trigger("saveAction");
    EXPECT_THAT(lastMessage, HasSubstr("changed on disk"));
    EXPECT_EQ(peakIn(path), 22);

    expectMessage(QMessageBox::Yes);
    trigger("saveAction");
    EXPECT_EQ(peakIn(path), 33);
    type("peak", "44");
    trigger("saveAction"); // The window's own save is no change to ask about.
    EXPECT_EQ(peakIn(path), 44);

    withPeak("55");
    expectMessage(QMessageBox::Save);
    expectFileDialog(folder.filePath("other.json"));
    trigger("saveAction");
    EXPECT_EQ(peakIn(path), 55);
    EXPECT_EQ(peakIn(folder.filePath("other.json")), 44);
}

TEST_F(Files, NoDialogWritesOverAFileThatTheWindowRead) {
    const QString scenarioPath = writeFile("s.json", R"({"model": "resnet50", "traffic": {"peak_per_s": 9}})");
    const QString profilePath = writeFile("detector.json", detectorProfile);
    window->files().openFiles({scenarioPath, profilePath});
    QFile::link(scenarioPath, folder.filePath("link.pdf"));
    const auto saveOver = [this](const QString& path) {
        expectDialog([path](QDialog& dialog) {
            dynamic_cast<QFileDialog&>(dialog).setOption(QFileDialog::DontConfirmOverwrite);
            chooseFile(dialog, path);
        });
    };
    const std::pair<const char*, QString> cases[] = {{"exportPdfAction", folder.filePath("link.pdf")},
                                                     {"saveProfileAction", scenarioPath},
                                                     {"saveAsAction", profilePath}};
    for (const auto& [action, path] : cases) {
        const qint64 size = QFileInfo(path).size();
        if (action == std::string_view("exportPdfAction"))
            expectDialog([](QDialog& dialog) { dialog.accept(); });
        saveOver(path);
        expectMessage(QMessageBox::Ok);
        trigger(action);
        EXPECT_THAT(std::exchange(lastMessage, {}), HasSubstr("would overwrite")) << action;
        EXPECT_EQ(QFileInfo(path).size(), size) << action;
    }
    saveOver(profilePath);
    trigger("saveProfileAction");
    EXPECT_GT(QFileInfo(profilePath).size(), QByteArray(detectorProfile).size());
}

TEST_F(Files, TheUsersOwnModelsStayInTheList) {
    window->files().openFile(writeFile("detector.json", detectorProfile));
    const ModelProfile detector = scenario().model;
    choose("model", "resnet50");
    window->document().edit("Edit", [](Scenario& s) { s.model.outputValues = 7; });
    const ModelProfile changedBuiltin = scenario().model;
    choose("model", "resnet50");
    EXPECT_TRUE(isBuiltin(scenario().model));
    choose("model", "own-1");
    EXPECT_EQ(scenario().model, detector);
    choose("model", "own-2");
    EXPECT_EQ(scenario().model, changedBuiltin);
    EXPECT_TRUE(child<QComboBox>("model").currentText().endsWith(", your own"));
}

TEST_F(Files, TheGeometryIsRemembered) {
    window->resize(window->minimumSizeHint().width() + 7, 650);
    ASSERT_TRUE(window->close());
    EXPECT_EQ(MainWindow(builtinCatalog()).height(), 650);
}

} // namespace
} // namespace inferplan

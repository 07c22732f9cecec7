#include "windowtest.h"

#include "app/profile/timinggrid.h"
#include "io/builtin/builtin.h"
#include "io/files/files.h"
#include "io/profile/profilefile.h"
#include "io/scenario/checks.h"
#include "support/fixtures.h"
#include "support/profiles.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QTest>

namespace inferplan {
namespace {

using testing::HasSubstr;

class ProfileDialogTest : public WindowTest {
protected:
    /// Opens the dialog with the action, takes the steps and presses OK.
    void inDialog(const QString& action, const std::function<void()>& steps) {
        expectDialog([&](QDialog& dialog) {
            steps();
            dialog.accept();
        });
        trigger(action);
    }

    void typeNumber(const QString& name, const QString& text) const {
        auto& box = dialogChild<QWidget>(name);
        box.setFocus();
        QTest::keyClick(&box, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&box, text);
        QTest::keyClick(&box, Qt::Key_Return);
    }

    template <class Widget>
    Widget& dialogChild(const QString& name) const {
        return child<Widget>(name, "inferplan__ProfileDialog");
    }

    /// The plotted time of a batch, in the chart's first series.
    double plottedMs(double batch) const {
        const std::vector<ChartPoint>& points = chartOf("curveChart").series.at(0).points;
        return points.at(std::ranges::find(points, batch, &ChartPoint::x) - points.begin()).y.value();
    }
};

TEST_F(ProfileDialogTest, ANewProfileNeedsOnlyItsWork) {
    inDialog("newProfileAction", [&] {
        EXPECT_THAT(textOf("problem"), HasSubstr("FLOPs per item or one timing"));
        EXPECT_TRUE(chartOf("curveChart").series.empty());
        typeNumber("work", "20");
        EXPECT_EQ(chartOf("curveChart").series.at(0).name, "Estimated");
        EXPECT_GT(plottedMs(32), 32 * 20 / 65.0) << "No estimate can beat the T4's 65 TFLOPS.";
    });
    EXPECT_EQ(scenario().model, (ModelProfile{.name = "My model", .flopsPerItem = Flops{20e9}}));
    window->document().undoStack().undo();
    EXPECT_EQ(scenario().model.id, "resnet50");
}

TEST_F(ProfileDialogTest, PlotsAPastedTableAndRefusesABadRow) {
    inDialog("newProfileAction", [&] {
        dialogChild<QPushButton>("addTiming").click();
        auto& grid = dialogChild<TimingGrid>("points");
        const auto paste = [&grid](const QString& text) {
            QApplication::clipboard()->setText(text);
            grid.actions().at(1)->trigger();
        };
        paste("1 3\nfast");
        EXPECT_THAT(textOf("problem"), HasSubstr("\"fast\" is not a batch size"));
        qobject_cast<QDialog*>(grid.window())->accept();
        EXPECT_TRUE(grid.window()->isVisible());
        paste("Batch\tTime (ms)\r\n1\t3\r\n5\t7,5 ms\r\n");
        EXPECT_DOUBLE_EQ(plottedMs(3), 5.25);
    });
    ASSERT_EQ(scenario().model.timings.size(), 1U);
    EXPECT_EQ(scenario().model.timings[0].device, "t4");
    EXPECT_EQ(scenario().model.timings[0].curve,
              BatchCurve::fromPoints({{1, milliseconds(3)}, {5, milliseconds(7.5)}}));
}

TEST_F(ProfileDialogTest, TheGridGrowsAsItIsTypedInAndTheLastCellCounts) {
    inDialog("newProfileAction", [&] {
        dialogChild<QPushButton>("addTiming").click();
        auto& grid = dialogChild<TimingGrid>("points");
        for (const QChar key : QString("1\n3\n2\n4\n4\n6\n8\n9\n16\n15")) {
            QTest::keyClick(grid.window()->focusWidget(), key == u'\n' ? '\r' : key.toLatin1());
            QApplication::processEvents();
        }
    });
    const std::vector<BatchPoint> points = scenario().model.timings.at(0).curve.points();
    ASSERT_EQ(points.size(), 5U);
    EXPECT_EQ(points.back(), (BatchPoint{16, milliseconds(15)}));
}

TEST(PastedTimings, AreSplitIntoCells) {
    const struct {
        const char* text;
        bool mayBeCsv;
        TypedTable table;
    } cases[] = {
        {"1\t2,1\n1 024\t900\n", true, {{"1", "2,1"}, {"1 024", "900"}}},
        {"batch,latency_ms\n8,10.4", true, {{"8", "10.4"}}},
        {"8;10,4\n\n16, 20\n32   44 ms", true, {{"8", "10,4"}, {"16", "20"}, {"32", "44 ms"}}},
        {"2,1\n10,4", false, {{"2,1", ""}, {"10,4", ""}}},
        {"batch\ttime (s)\n8\t0.01", true, {{"batch", "time (s)"}, {"8", "0.01"}}},
        {"8\t770\t10.4", true, {{"8", "770\t10.4"}}},
        {" \n", true, {}},
    };
    for (const auto& row : cases)
        EXPECT_EQ(pastedTable(row.text, row.mayBeCsv), row.table) << row.text;
}

TEST(PastedTimings, AThirdColumnIsNeverReadAsThousands) {
    const TimingDraft draft{.table = pastedTable("8\t12\t640", true)};
    EXPECT_THROW(static_cast<void>(draft.finished()), InputError);
}

TEST_F(ProfileDialogTest, EmptyBoxesShowTheirUnit) {
    expectDialog([&](QDialog& dialog) {
        EXPECT_TRUE(dialogChild<QWidget>("work").findChild<QLineEdit*>()->placeholderText().contains("GFLOP"));
        EXPECT_LE(dialog.minimumSizeHint().width(), 1024);
    });
    trigger("newProfileAction");
}

TEST_F(ProfileDialogTest, LookingChangesNothing) {
    inDialog("editProfileAction", [&] {
        auto& list = dialogChild<QListWidget>("timings");
        for (int row = 0; row < list.count(); ++row) {
            list.setCurrentRow(row);
            EXPECT_FALSE(chartOf("curveChart").series.empty()) << row;
        }
    });
    EXPECT_FALSE(window->document().isModified());
}

TEST_F(ProfileDialogTest, KeepsWhatItDoesNotEdit) {
    ModelProfile expected = importedProfile(fixture("format1/profile.json"));
    window->document().edit("Load", [&](Scenario& s) { s.model = expected; });
    inDialog("editProfileAction", [&] {
        typeNumber("fixedTime", "4");
        EXPECT_DOUBLE_EQ(plottedMs(10), 23.7);
        dialogChild<QListWidget>("timings").setCurrentRow(1);
        dialogChild<QPushButton>("removeTiming").click();
    });
    expected.timings.erase(expected.timings.begin() + 1);
    expected.timings[0].curve = BatchCurve::fromLine({milliseconds(4), milliseconds(1.97)}, 16);
    expected.timings[0].basis = Basis::Measured; // The changed line is no longer the reference one.
    expected.timings[0].source.clear();
    EXPECT_EQ(scenario().model, expected);
    EXPECT_EQ(scenario().preprocessing.time, milliseconds(6));

    expectFileDialog(folder.filePath("own.json"));
    trigger("saveProfileAction");
    EXPECT_EQ(importedProfile(folder.filePath("own.json").toStdString()), expected);
}

} // namespace
} // namespace inferplan

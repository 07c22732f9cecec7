#include "windowtest.h"

#include "io/builtin/builtin.h"
#include "io/files/files.h"
#include "io/profile/profilefile.h"
#include "io/scenario/checks.h"
#include "support/fixtures.h"
#include "support/profiles.h"

#include <QDialog>
#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>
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

TEST_F(ProfileDialogTest, PlotsATableAsItIsTypedAndRefusesABadLine) {
    inDialog("newProfileAction", [&] {
        dialogChild<QPushButton>("addTiming").click();
        auto& points = dialogChild<QPlainTextEdit>("points");
        points.setPlainText("1 3\nfast");
        EXPECT_THAT(textOf("problem"), HasSubstr("\"fast\" is not a batch size"));
        qobject_cast<QDialog*>(points.window())->accept();
        EXPECT_TRUE(points.window()->isVisible());
        points.setPlainText("1, 3\n\n5\t7,5 ms\n");
        EXPECT_DOUBLE_EQ(plottedMs(3), 5.25);
    });
    ASSERT_EQ(scenario().model.timings.size(), 1U);
    EXPECT_EQ(scenario().model.timings[0].device, "t4");
    EXPECT_EQ(scenario().model.timings[0].curve,
              BatchCurve::fromPoints({{1, milliseconds(3)}, {5, milliseconds(7.5)}}));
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

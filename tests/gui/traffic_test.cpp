#include "gui/windowtest.h"

#include "app/widgets/numberbox.h"
#include "io/builtin/builtin.h"
#include "io/traffic/growth.h"

#include <QApplication>
#include <QCheckBox>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QTabWidget>
#include <QTest>
#include <QTextBrowser>

namespace inferplan {
namespace {

class TrafficTabTest : public WindowTest {
protected:
    [[nodiscard]] bool comesToSay(const std::string& words) const {
        return eventually([&] { return textOf("outcome").find(words) != std::string::npos; });
    }
    [[nodiscard]] std::string paneText(const QString& name) const {
        return child<QTextBrowser>(name, tab).toPlainText().toStdString();
    }
    void showPage(const QString& name) const {
        child<QTabWidget>("pages", tab).setCurrentWidget(&child<QWidget>(name));
    }
    void click(const QString& button) const { child<QAbstractButton>(button, tab).click(); }

    const QString tab = "inferplan__TrafficTab";
};

TEST_F(TrafficTabTest, ReplaysADayAsSoonAsItIsShown) {
    showTab("Traffic");
    EXPECT_FALSE(chartOf("trafficChart").series.empty());
    ASSERT_TRUE(comesToSay("$33.41"));
    EXPECT_EQ(chartOf("machinesChart").series.at(0).points.at(0).y, 2);
    EXPECT_THAT(paneText("buying"), testing::HasSubstr("$1,016"));
    EXPECT_FALSE(child<QPushButton>("cancel", tab).isVisible());
}

TEST_F(TrafficTabTest, ZoomsItsChartsTogether) {
    window->document().reset(exampleScenario("surge").value());
    showTab("Traffic");
    ASSERT_TRUE(comesToSay("misses"));
    QTest::keyClick(&child<ChartView>("trafficChart"), Qt::Key_Plus);
    QApplication::processEvents();
    const Frame zoomed = child<ChartView>("trafficChart").frame();
    const Frame linked = child<ChartView>("machinesChart").frame();
    EXPECT_TRUE(child<ChartView>("replayLatencyChart").isZoomed());
    EXPECT_NEAR(linked.toPixel(20, 1).x() - linked.toPixel(10, 1).x(),
                zoomed.toPixel(20, 1).x() - zoomed.toPixel(10, 1).x(), 20);
}

TEST_F(TrafficTabTest, ShowsTwoChartsAtATimeInASmallWindow) {
    showTab("Traffic");
    window->resize(1024, 600);
    ASSERT_TRUE(eventually([this] { return child<QWidget>("otherCharts").isVisible(); }));
    EXPECT_FALSE(child<QWidget>("replayLatencyChart").isVisible());
    click("otherCharts");
    EXPECT_TRUE(child<QWidget>("replayLatencyChart").isVisible());
    EXPECT_FALSE(child<QWidget>("trafficChart").isVisible());
}

TEST_F(TrafficTabTest, ADeadlineHasARunInPlaceOfAReplayAndAQueue) {
    window->document().edit("Ask", [](Scenario& s) { s.goal.kind = GoalKind::Deadline; });
    awaitAnswer();
    EXPECT_EQ(chartOf("latencyChart").title, "Finish time against machines");
    showTab("Queue");
    EXPECT_TRUE(child<QWidget>("noQueue").isVisible());
    showTab("Traffic");
    ASSERT_TRUE(comesToSay("no traffic to replay"));
    EXPECT_EQ(chartOf("trafficChart").markers.at(0).y, scenario().goal.items);
    EXPECT_FALSE(child<QWidget>("autoscale").isVisible());
}

TEST_F(TrafficTabTest, EditsEventsAndTheAutoscalerWithUndo) {
    showTab("Traffic");
    showPage("eventsPage");
    child<QPushButton>("add", tab).menu()->actions().back()->trigger();
    type("factor", "4");
    type("at", "13.5");
    const std::vector<Incident> surge{{.kind = IncidentKind::Surge, .at = hours(13.5), .factor = 4}};
    EXPECT_TRUE(scenario().replay.incidents == surge);
    ASSERT_TRUE(comesToSay("misses"));

    showPage("scalingPage");
    EXPECT_FALSE(child<NumberBox>("targetLoad").isEnabled());
    click("autoscale");
    type("startUp", "0");
    type("maxMachines", "6");
    type("minMachines", "8");
    EXPECT_EQ(scenario().replay.autoscaler.maxMachines, 8);
    ASSERT_TRUE(eventually([this] { return paneText("totals").find("8 to 8") != std::string::npos; }));

    showPage("eventsPage");
    click("remove");
    EXPECT_TRUE(scenario().replay.incidents.empty());
    window->document().undoStack().undo();
    EXPECT_EQ(child<NumberBox>("factor").value(), 4);
}

TEST_F(TrafficTabTest, GrowsARecordingAndRefusesTooMuch) {
    showTab("Traffic");
    EXPECT_FALSE(child<NumberBox>("growth", tab).isVisible());
    window->document().edit("Load", [](Scenario& s) {
        applyRecording(s, recordingOfRates("<b>rates</b>", {{{0}, {10}}, {{60}, {30}}}, Seconds{60}));
    });
    type("growth", "5");
    EXPECT_EQ(scenario().traffic.peak.value, 150);
    ASSERT_TRUE(eventually([this] { return paneText("totals").find("scaled by 5") != std::string::npos; }));
    EXPECT_THAT(paneText("totals"), testing::HasSubstr("<b>rates</b>"));
    expectMessage(QMessageBox::Ok);
    type("growth", "1000000");
    EXPECT_THAT(lastMessage, testing::HasSubstr("growth"));
    EXPECT_EQ(child<NumberBox>("growth", tab).value(), 5);
}

TEST_F(TrafficTabTest, CancelsALongReplayAndOffersItAgain) {
    type("peak", "10000");
    showTab("Traffic");
    choose("length", "604800");
    awaitAnswer();
    ASSERT_TRUE(eventually([this] { return child<QPushButton>("cancel", tab).isVisible(); }));
    click("cancel");
    EXPECT_THAT(textOf("outcome"), testing::HasSubstr("cancelled"));
    EXPECT_EQ(chartOf("trafficChart").x.to, 7 * 24);
    click("rerun");
    EXPECT_TRUE(eventually([this] { return child<QPushButton>("cancel", tab).isVisible(); }));
}

} // namespace
} // namespace inferplan

#include "app/widgets/textlabel.h"
#include "core/scenario/edits.h"
#include "gui/windowtest.h"

#include <QAbstractButton>
#include <QLabel>
#include <QPointer>
#include <QTabWidget>
#include <QTest>

namespace inferplan {
namespace {

using testing::HasSubstr;

class Answer : public WindowTest {
protected:
    void press(const QString& button, const QString& within = {}) const {
        ASSERT_TRUE(child<QAbstractButton>(button, within).isVisible()) << button.toStdString();
        child<QAbstractButton>(button, within).click();
        awaitAnswer();
    }
};

TEST_F(Answer, APinComesOffWithAClickAndOneButtonTakesOffThemAll) {
    press("pin1", "gpuCard");
    EXPECT_FALSE(scenario().gpu.precision);
    EXPECT_THAT(textOf("detail"), HasSubstr("Only c6i in FP32 and g4dn.xlarge were compared."));
    press("searchAll");
    EXPECT_FALSE(hasPins(scenario()));
    EXPECT_FALSE(child<QWidget>("searchAll").isVisible());
}

TEST_F(Answer, AHeldFleetGoesUnstableAndItsPinsReturnWhenItIsLetGo) {
    const SideChoice before = scenario().cpu;
    press("hold", "gpuCard");
    press("hold", "cpuCard");
    type("peak", "700"); // One preprocessing server is left, and its four vCPUs carry 667/s.
    awaitAnswer();
    EXPECT_THAT(child<TextLabel>("fact0", "gpuCard").text().toLower().toStdString(), HasSubstr("unstable"));
    press("hold", "cpuCard");
    EXPECT_EQ(scenario().cpu, before);
}

TEST_F(Answer, TodaysFleetGetsACardAndTheSavingGoesInTheHeadline) {
    EXPECT_FALSE(child<QWidget>("todayCard").isVisible());
    press("todayFold");
    choose("todayType", "g5.xlarge");
    type("todayCount", "4");
    awaitAnswer();
    EXPECT_TRUE(child<QWidget>("todayCard").isVisible());
    EXPECT_THAT(textOf("headline"), HasSubstr("$1,921 less than today"));
    choose("question", "carry");
    awaitAnswer();
    EXPECT_THAT(textOf("headline"), HasSubstr("handles up to 800 photos/s"));
    EXPECT_FALSE(child<QWidget>("peak").isVisible());
}

TEST_F(Answer, ADeadlineShowsOnlyItsOwnInputsAndLeavesTheTrafficAsItWas) {
    const Traffic before = scenario().traffic;
    choose("question", "deadline");
    type("items", "50M");
    awaitAnswer();
    EXPECT_THAT(textOf("headline"), HasSubstr("a run"));
    EXPECT_EQ(scenario().goal.items, 50e6);
    EXPECT_FALSE(child<QWidget>("latency").isVisible());
    choose("question", "size");
    EXPECT_EQ(scenario().traffic, before);
}

TEST_F(Answer, DetailsListTheFiguresThatTheCardLeavesOut) {
    press("more", "gpuCard");
    const QPointer<QLabel> details = &child<QLabel>("cardDetails");
    EXPECT_THAT(details->text().toStdString(), testing::AllOf(HasSubstr("nvidia-smi reads"), HasSubstr("92%")));
    EXPECT_LE(details->height(), 600);
    QTest::keyClick(details->window(), Qt::Key_Escape);
    EXPECT_TRUE(details.isNull() || !details->isVisible());
}

TEST_F(Answer, TheTabsStayPutWhateverTheVerdictSays) {
    const auto top = [this] { return child<QTabWidget>("tabs").mapTo(window.get(), QPoint()).y(); };
    const int first = top();
    const std::pair<const char*, const char*> edits[] = {
        {"peak", "107"}, {"peak", "0.1"}, {"latency", "1"}, {"spares", "0"}};
    for (const auto& [box, text] : edits) {
        type(box, text);
        awaitAnswer();
        QTest::qWait(20);
        EXPECT_EQ(top(), first) << box << " " << text;
    }
}

} // namespace
} // namespace inferplan

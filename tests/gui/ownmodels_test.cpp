#include "gui/windowtest.h"

#include "app/widgets/qttext.h"
#include "core/scenario/edits.h"
#include "io/builtin/builtin.h"
#include "support/datafolder.h"
#include "support/fixtures.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>

namespace inferplan {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class UsersModels : public WindowTest {
protected:
    void loadShelf() { ASSERT_TRUE(window->files().openFile(toQt(fixture("profiles/shelf.json").string()))); }

    void restart() {
        window.reset();
        window = std::make_unique<MainWindow>(builtinCatalog());
        window->show();
        window->models().loadKept();
    }

    [[nodiscard]] std::vector<QString> ownNames() const {
        const Choices own = window->models().ownChoices();
        std::vector<QString> names(own.size());
        std::ranges::transform(own, names.begin(), &Choice::label);
        return names;
    }

    ScratchDataFolder data;
};

TEST_F(UsersModels, ANewScenarioHasNoNameAndNoPins) {
    trigger("newAction");
    EXPECT_EQ(scenario().name, "");
    EXPECT_FALSE(hasPins(scenario()) || window->isWindowModified());
    EXPECT_EQ(scenario().search.prefer, Preference::Proven);
}

TEST_F(UsersModels, AProfileInheritsNothingFromTheOpeningScenario) {
    loadShelf();
    awaitAnswer();
    EXPECT_FALSE(hasPins(scenario()));
    EXPECT_EQ(scenario().name, "");
    EXPECT_EQ(scenario().preprocessing.time, milliseconds(4));
    EXPECT_EQ(child<QLabel>("peakLabel").text(), "&Peak (frames/s)");
    // Two machines at $0.9776 an hour cost $1,427 in 730 hours.
    EXPECT_THAT(textOf("headline"), testing::AllOf(HasSubstr("2 × g6.2xlarge"), HasSubstr("$1,427")));

    window->document().undoStack().undo();
    EXPECT_EQ(scenario(), referenceScenario());
    choose("model", "own-1");
    EXPECT_FALSE(hasPins(scenario())) << "After the undo it is the example again.";
}

TEST_F(UsersModels, APinOfTheUsersStaysEvenIfTheExampleHadIt) {
    loadShelf();
    choose("gpuType", "g4dn.xlarge");
    choose("model", "resnet50");
    loadShelf();
    EXPECT_EQ(scenario().gpu.instance, "g4dn.xlarge");
}

TEST_F(UsersModels, AnImportedNetworkLeavesTheExampleAndItsPreprocessingTimeIsCalledAssumed) {
    expectDialog([](QDialog& dialog) { dialog.accept(); });
    window->files().openFile(toQt(fixture("onnx/resnet18.onnx").string()));
    EXPECT_FALSE(hasPins(scenario()));
    EXPECT_THAT(child<QWidget>("preprocessingFold").accessibleDescription().toStdString(), HasSubstr("6 ms (assumed)"));

    // Its timings revise it, and do not make a second model.
    expectDialog([](QDialog& dialog) { dialog.accept(); });
    window->files().openFile(toQt(fixture("import/trtexec_t4_sweep.log").string()));
    const ModelProfile timed = scenario().model;
    restart();
    ASSERT_EQ(ownNames().size(), 1U);
    choose("model", "own-1");
    EXPECT_EQ(scenario().model, timed);
}

TEST_F(UsersModels, AreKeptForLaterRunsUntilTheyAreRemoved) {
    loadShelf();
    loadShelf();
    window->files().openFile(writeFile("other.json", R"({"name": "Shelf detector", "flops_per_item": 1e9})"));
    window->document().reset(exampleScenario("small-service").value()); // Its model is not the user's.
    restart();
    EXPECT_THAT(ownNames(), ElementsAre("Shelf detector", "Shelf detector (2)"));

    auto& menu = child<QMenu>("removeModelMenu");
    emit menu.aboutToShow();
    expectMessage(QMessageBox::Yes);
    menu.actions().at(0)->trigger();
    EXPECT_EQ(child<QComboBox>("model").findData("own-1"), -1);
    restart();
    EXPECT_THAT(ownNames(), ElementsAre("Shelf detector"));
}

TEST_F(UsersModels, ADamagedFileIsNamedAndLeftAlone) {
    loadShelf();
    const std::string damaged = data.write("models/damaged.json", R"({"name": "Cut sh)");
    restart();
    EXPECT_THAT(ownNames(), ElementsAre("Shelf detector"));
    EXPECT_THAT(textOf("announcement"), HasSubstr("damaged.json"));
    EXPECT_TRUE(std::filesystem::exists(damaged));
}

TEST_F(UsersModels, AModelThatCannotBeKeptIsStillPlanned) {
    data.write("models", "This file is where the folder should be.");
    loadShelf();
    EXPECT_EQ(scenario().model.name, "Shelf detector");
    EXPECT_THAT(textOf("announcement"), HasSubstr("only until the window closes"));
}

} // namespace
} // namespace inferplan

#include "gui/windowtest.h"

#include "app/widgets/choicebox.h"
#include "app/widgets/choicesearch.h"
#include "app/widgets/numberbox.h"

#include <QDialog>
#include <QLineEdit>
#include <QTest>
#include <QTreeWidget>

namespace inferplan {
namespace {

using CloudAndPricing = WindowTest;

TEST_F(CloudAndPricing, ACurrencyWaitsForItsRate) {
    choose("currency", "EUR");
    EXPECT_EQ(scenario().currency, Currency{});
    EXPECT_EQ(child<NumberBox>("exchangeRate").value(), std::nullopt);
    type("exchangeRate", "0.5");
    EXPECT_EQ(scenario().currency, (Currency{"EUR", 0.5}));
    EXPECT_THAT(child<ChoiceBox>("gpuType").currentText().toStdString(), testing::HasSubstr("€0.263/h"));
    choose("currency", "USD");
    EXPECT_EQ(scenario().currency, Currency{});
    window->document().undoStack().undo();
    EXPECT_EQ(child<ChoiceBox>("currency").currentId(), "EUR");
}

TEST_F(CloudAndPricing, SeveralRegionsAreTickedAndOneCloudTakesTheirPlace) {
    expectDialog([](QDialog& dialog) {
        for (QTreeWidgetItemIterator item(dialog.findChild<QTreeWidget*>()); *item != nullptr; ++item)
            (*item)->setCheckState(0, (*item)->text(0).contains("eu") ? Qt::Checked : Qt::Unchecked);
        dialog.accept();
    });
    choose("region", "*");
    EXPECT_THAT(scenario().market.regions,
                testing::UnorderedElementsAre("eu-west-1", "eu-central-1", "europe-west4", "westeurope"));
    EXPECT_TRUE(child<ChoiceBox>("region").currentText().startsWith("4 regions"));
    choose("provider", "gcp");
    EXPECT_EQ(scenario().market, (Market{"gcp", "us-central1"}));
}

TEST_F(CloudAndPricing, TypingSearchesALongListOfMachines) {
    auto& types = child<ChoiceBox>("gpuType");
    QTest::keyClick(&types, 'a');
    auto* search = types.findChild<ChoiceSearch*>()->findChild<QLineEdit*>();
    QTest::keyClicks(search, "10g .2xl no-such");
    QTest::keyClick(search, Qt::Key_Return);
    EXPECT_EQ(scenario().gpu.instance, "g4dn.xlarge");
    search->setText("a10g .2xl");
    QTest::keyClick(search, Qt::Key_Return);
    EXPECT_EQ(scenario().gpu.instance, "g5.2xlarge");
}

} // namespace
} // namespace inferplan

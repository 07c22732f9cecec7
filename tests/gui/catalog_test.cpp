#include "app/catalog/catalogedits.h"
#include "app/widgets/datatable.h"
#include "app/widgets/qttext.h"
#include "io/catalog/catalogedits.h"
#include "support/datafolder.h"
#include "support/fixtures.h"
#include "windowtest.h"

#include <QDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QTest>

namespace inferplan {
namespace {

using testing::HasSubstr;

class CatalogEditing : public WindowTest {
protected:
    static void fillIn(QDialog& dialog, std::initializer_list<std::pair<const char*, const char*>> values) {
        for (const auto& [name, text] : values) {
            auto* box = dialog.findChild<QWidget*>(name);
            QTest::keyClick(box, Qt::Key_A, Qt::ControlModifier);
            QTest::keyClicks(box, text);
            if (box->inherits("QAbstractSpinBox"))
                QMetaObject::invokeMethod(box, "editingFinished");
        }
        dialog.accept();
    }

    void press(const char* button) const { child<QPushButton>(button, tab).click(); }

    void selectRow(const QString& words) const {
        showTab("Catalog");
        QTest::keyClicks(&child<QWidget>("filter", tab), words);
        child<DataTable>("table", tab).selectRow(0);
    }

    [[nodiscard]] Offer gpuOffer() const {
        awaitAnswer();
        return window->plans().overview()->comparison.gpu.value().option.servers().offer;
    }

    const ScratchDataFolder data;
    const QString tab = "inferplan__CatalogTab";
};

TEST_F(CatalogEditing, APriceReachesThePlanAndTravelsWithTheScenario) {
    window->document().edit("Pin", [](Scenario& s) { s.gpu.instance = "g4dn.xlarge"; });
    const Offer listed = gpuOffer();
    selectRow("g4dn.xlarge us-east-1");
    expectDialog([](QDialog& dialog) { fillIn(dialog, {{"onDemand", "0.4"}}); });
    press("setPrice");
    EXPECT_EQ(gpuOffer().price.value, 0.4);
    EXPECT_EQ(listed.listing->under(Pricing::OnDemand).value().value, 0.526) << "an earlier result stays whole";
    EXPECT_EQ(loadUserCatalog().prices.size(), 1);
    window->document().saveAs(folder.filePath("plan.json"));

    const ScratchDataFolder colleague;
    loadOwnCatalog(window->document(), window.get());
    EXPECT_EQ(gpuOffer().price.value, 0.526);
    window->files().openFile(folder.filePath("plan.json"));
    EXPECT_EQ(gpuOffer().price.value, 0.4);
    EXPECT_THAT(textOf("whose", tab), HasSubstr("brings its own catalog: 1 price"));
    expectDialog([](QDialog& dialog) { fillIn(dialog, {{"percent", "10"}}); });
    press("discount");
    EXPECT_FALSE(std::filesystem::exists(userCatalogPath()));
    press("useMine");
    EXPECT_EQ(gpuOffer().price.value, 0.526);
    window->document().undoStack().undo();
    EXPECT_EQ(gpuOffer().price.value, 0.4);
}

TEST_F(CatalogEditing, PricesAreTypedInTheCurrencyAndKeptInDollars) {
    window->document().edit("Euros", [](Scenario& s) { s.currency = {"EUR", 0.5}; });
    selectRow("g4dn.xlarge us-east-1 0.263/h");
    expectDialog([](QDialog& dialog) { fillIn(dialog, {{"onDemand", "0.2"}}); });
    press("setPrice");
    EXPECT_EQ(gpuOffer().price.value, 0.4);
    expectDialog([](QDialog& dialog) {
        fillIn(dialog,
               {{"name", "rack"}, {"purchase_usd", "4380"}, {"years", "4"}, {"watts", "500"}, {"usd_per_kwh", "0.1"}});
    });
    trigger("addOwnedAction");
    const Ownership server = window->document().catalog().instance("rack")->ownership.value();
    EXPECT_EQ(server.purchase.value, 8760);
    EXPECT_EQ(server.perKilowattHour.value, 0.2);
    EXPECT_EQ(server.power.value, 500);
}

TEST_F(CatalogEditing, ADiscountDoesNotBuryThePricesThatWereSet) {
    selectRow("g4dn.xlarge us-east-1");
    expectDialog([](QDialog& dialog) { fillIn(dialog, {{"onDemand", "0.4"}}); });
    press("setPrice");
    expectDialog([](QDialog& dialog) { fillIn(dialog, {{"percent", "10"}}); });
    press("discount");
    QTest::keyClick(&child<QWidget>("filter", tab), Qt::Key_A, Qt::ControlModifier);
    selectRow("yours");
    EXPECT_EQ(child<DataTable>("table", tab).model()->rowCount(), 1);
}

TEST_F(CatalogEditing, AnOwnedServerIsPlannedWithAndCanBeRemovedWhilePinned) {
    selectRow("g4dn.4xlarge us-east-1");
    expectDialog([](QDialog& dialog) {
        fillIn(dialog, {{"name", "<b>rack</b>"},
                        {"purchase_usd", "8,760"},
                        {"years", "4"},
                        {"watts", "500"},
                        {"usd_per_kwh", "0.2"}});
    });
    trigger("addOwnedAction");
    EXPECT_EQ(gpuOffer().instance->name, "<b>rack</b>");
    EXPECT_DOUBLE_EQ(gpuOffer().price.value, 0.35);

    window->document().edit("Pin", [](Scenario& s) { s.gpu.instance = "<b>rack</b>"; });
    expectMessage(QMessageBox::Yes);
    trigger("removeEntryAction");
    EXPECT_EQ(scenario().gpu.instance, anyChoice);
    EXPECT_NE(gpuOffer().instance->provider, ownProvider);
    EXPECT_EQ(loadUserCatalog(), CatalogChanges{});
}

TEST_F(CatalogEditing, ARefreshLeavesFlaggedRowsOutUntilTheyAreChosen) {
    showTab("Catalog");
    for (const bool takeFlagged : {false, true}) {
        expectFileDialog(toQt(fixture("prices/table.csv").string()));
        expectDialog([takeFlagged](QDialog& dialog) {
            auto* rows = dialog.findChild<DataTable*>("rows");
            rows->selectRow(0);
            if (takeFlagged)
                QTest::keyClick(rows, Qt::Key_Return);
            dialog.accept();
        });
        press("refreshPrices");
        EXPECT_TRUE(loadUserCatalog().prices.contains({"g4dn.xlarge", "us-east-1"}));
        EXPECT_EQ(loadUserCatalog().prices.contains({"g6.xlarge", "us-east-1"}), takeFlagged);
    }
}

TEST_F(CatalogEditing, TheAnswerFollowsTheLastOfManyChangesMadeWhileItIsWorkedOut) {
    window->document().edit("Pin", [](Scenario& s) { s.gpu.instance = "g4dn.xlarge"; });
    showTab("Options");
    for (int percent = 1; percent <= 20; ++percent) {
        editCatalog(window->document(), "Discount", [percent](CatalogChanges& changes) {
            setDiscount(changes, {"aws", static_cast<double>(percent)});
        });
        QCoreApplication::processEvents();
    }
    EXPECT_DOUBLE_EQ(gpuOffer().price.value, 0.526 * 0.8);
}

TEST_F(CatalogEditing, ABrokenCatalogIsReported) {
    data.write("user-catalog.json", "{");
    expectMessage(QMessageBox::Ok);
    loadOwnCatalog(window->document(), window.get());
    EXPECT_THAT(lastMessage, HasSubstr("left as it is"));
}

} // namespace
} // namespace inferplan

#include "app/window/translations.h"
#include "core/planning/edits.h"
#include "core/text/text.h"
#include "gui/windowtest.h"
#include "io/builtin/builtin.h"
#include "present/labels.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QTabWidget>
#include <QTest>
#include <QTranslator>

#include <cmath>

namespace inferplan {
namespace {

class FinishTest : public WindowTest {
protected:
    void forEachTab(const std::function<void()>& look) const {
        auto& tabs = child<QTabWidget>("tabs");
        for (int index = 0; index < tabs.count(); ++index) {
            showTab(tabs.tabText(index));
            look();
        }
    }
};

bool isControl(const QWidget& widget) {
    return std::ranges::any_of(std::array{"QAbstractButton", "QAbstractSpinBox", "QComboBox", "QSlider", "QLineEdit",
                                          "QTableView", "QListView"},
                               [&widget](const char* type) { return widget.inherits(type); });
}

/// Marks every string that passes through Qt's translation system.
class MarkingTranslator final : public QTranslator {
public:
    QString translate(const char* /*context*/, const char* text, const char* /*comment*/, int /*n*/) const override {
        const QString source = QString::fromUtf8(text);
        return source.startsWith("Ctrl") || source == "QT_LAYOUT_DIRECTION" ? QString() : source + u'¬';
    }
    bool isEmpty() const override { return false; }
};

TEST_F(FinishTest, EveryCaptionAndSentenceGoesThroughTranslation) {
    window.reset(); // No thread may be wording anything while the translator changes.
    MarkingTranslator translator;
    QApplication::installTranslator(&translator);
    installTranslations();
    window = std::make_unique<MainWindow>(builtinCatalog());
    window->show();
    awaitAnswer();

    const auto expectMarked = [](const QString& text) {
        const bool isName = std::ranges::any_of(
            allPrecisions, [&text](Precision precision) { return displayName(precision) == text.toStdString(); });
        EXPECT_TRUE(text.isEmpty() || isName || text.contains(u'¬')) << text.toStdString();
    };
    forEachTab([&] {
        for (const auto* label : window->findChildren<QLabel*>())
            expectMarked(label->text());
        for (const auto* button : window->findChildren<QAbstractButton*>())
            expectMarked(button->text());
        for (const auto* view : window->findChildren<ChartView*>())
            expectMarked(QString::fromStdString(view->chart().title));
    });
    for (const auto* menu : window->findChildren<QMenu*>())
        expectMarked(menu->title());
    window.reset();
    setTranslator(nullptr);
}

TEST_F(FinishTest, EveryControlHasANameForScreenReaders) {
    int controls = 0;
    forEachTab([&] {
        for (QWidget* widget : window->findChildren<QWidget*>()) {
            const bool isPart =
                qobject_cast<QAbstractSpinBox*>(widget->parent()) || qobject_cast<QComboBox*>(widget->parent());
            if (!widget->isVisible() || widget->focusPolicy() == Qt::NoFocus || isPart || !isControl(*widget))
                continue;
            ++controls;
            const QAccessibleInterface* seen = QAccessible::queryAccessibleInterface(widget);
            EXPECT_FALSE(widget->accessibleName().isEmpty() && seen->text(QAccessible::Name).isEmpty())
                << widget->metaObject()->className() << " " << widget->objectName().toStdString();
        }
    });
    EXPECT_GT(controls, 50);
}

TEST_F(FinishTest, SurvivesRapidEditsOpensAndCloses) {
    Random random(9);
    const std::vector<BuiltinEntry> examples = exampleScenarios();
    for (int step = 0; step < 150; ++step) {
        if (step % 30 == 29) { // With work in flight.
            window = std::make_unique<MainWindow>(builtinCatalog());
            window->show();
        } else if (step % 10 == 9) {
            window->document().reset(exampleScenario(examples.at(random.below(examples.size())).id).value());
        } else if (step % 7 == 6) {
            window->document().undoStack().undo();
        } else {
            window->document().edit("Edit", [&random](Scenario& s) {
                setPeakRate(s, {std::pow(10, 4 * random.uniform() - 1)});
                s.batching.maxBatch = 1 + static_cast<int>(random.below(256));
            });
        }
        auto& tabs = child<QTabWidget>("tabs");
        tabs.setCurrentIndex(static_cast<int>(random.below(tabs.count())));
        QTest::qWait(static_cast<int>(random.below(20)));
    }
    window->document().reset(referenceScenario());
    awaitAnswer();
    EXPECT_NEAR(window->plans().overview()->comparison.gpu->option.cost.perHour.value, 1.392, 1e-9);
}

} // namespace
} // namespace inferplan

#include "app/window/translations.h"
#include "gui/windowtest.h"
#include "i18n/phrase.h"
#include "io/builtin/builtin.h"

#include "app/widgets/qttext.h"
#include "charts/scale.h"
#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QRegularExpression>
#include <QTabWidget>
#include <QTableView>
#include <QTranslator>

namespace inferplan {
namespace {

class EveryTab : public WindowTest {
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

/// Puts every string that passes through Qt's translation system in brackets.
class MarkingTranslator final : public QTranslator {
public:
    QString translate(const char* /*context*/, const char* text, const char* /*comment*/, int /*n*/) const override {
        const QString source = QString::fromUtf8(text);
        return source.startsWith("Ctrl") || source == "QT_LAYOUT_DIRECTION" ? QString() : u'«' + source + u'»';
    }
    bool isEmpty() const override { return false; }
};

/// What is left of a text without its translated parts, its numbers and its names, such as "FP16" and "g4dn.xlarge".
QString untranslatedWordsIn(QString text) {
    static const QRegularExpression innermost("«[^«»]*»");
    static const QRegularExpression notWords(R"(\S*\d\S*|\b[A-Z]+\b|\W)");
    while (text.contains(innermost))
        text.remove(innermost);
    return text.remove(notWords);
}

TEST_F(EveryTab, EveryCaptionAndSentenceGoesThroughTranslation) {
    window.reset(); // No thread may be wording anything while the translator changes.
    MarkingTranslator translator;
    QApplication::installTranslator(&translator);
    installTranslations();
    window = std::make_unique<MainWindow>(builtinCatalog());
    window->show();
    awaitAnswer();

    const auto expectMarked = [](const QString& text) {
        EXPECT_EQ(untranslatedWordsIn(text), "") << text.toStdString();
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
}

QStringList textsOfChart(const Chart& chart) {
    QStringList texts{toQt(chart.title), toQt(chart.x.title), toQt(chart.y.title), valueText(chart.x, 1),
                      valueText(chart.y, 1)};
    for (const Marker& marker : chart.markers)
        texts.append(toQt(marker.label));
    for (const Series& series : chart.series) {
        for (const ChartPoint& point : series.points)
            texts.append(toQt(point.note));
    }
    return texts;
}

QStringList textsOfWidget(const QWidget& widget) {
    QStringList texts{widget.toolTip(), widget.accessibleDescription()};
    for (const char* name : {"text", "plainText", "currentText"})
        texts.append(widget.property(name).toString());
    if (const auto* view = qobject_cast<const ChartView*>(&widget))
        texts.append(textsOfChart(view->chart()));
    if (const auto* table = qobject_cast<const QTableView*>(&widget)) {
        for (int row = 0; row < table->model()->rowCount(); ++row)
            texts.append(table->model()->index(row, 0).data(Qt::ToolTipRole).toString());
    }
    return texts;
}

TEST_F(EveryTab, APlanInEurosShowsNoDollars) {
    window->document().edit("Euros", [](Scenario& s) {
        s.currency = {"EUR", 0.92};
        s.today = {.instance = "g5.xlarge", .count = 4};
    });
    awaitAnswer();
    ASSERT_TRUE(eventually([this] { return window->plans().alternatives() != nullptr; }));
    QStringList texts;
    forEachTab([&] {
        for (const QWidget* widget : window->findChildren<QWidget*>()) {
            if (widget->isVisible())
                texts.append(textsOfWidget(*widget));
        }
    });
    EXPECT_THAT(texts.filter("$"), testing::IsEmpty());
    EXPECT_GT(texts.filter("€").size(), 100);
}

TEST_F(EveryTab, EveryControlHasANameForScreenReaders) {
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

} // namespace
} // namespace inferplan

#include "app/window/tabhint.h"

#include "app/plantabs/plantab.h"
#include "app/widgets/textlabel.h"

#include <QEvent>
#include <QTabBar>
#include <QTabWidget>

namespace inferplan {
namespace {

class TabHint final : public TextLabel {
public:
    explicit TabHint(QTabWidget& tabs) : TextLabel(&tabs), m_tabs(tabs) {
        setLook(Look::Hint);
        tabs.installEventFilter(this);
        connect(&tabs, &QTabWidget::currentChanged, this, &TabHint::showHint);
        for (const PlanTab* tab : tabs.findChildren<PlanTab*>())
            connect(tab, &PlanTab::hintChanged, this, &TabHint::showHint);
    }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::Resize)
            showHint();
        return false;
    }

private:
    /// A hint that does not fit beside the tabs is left out, since it would push some of them out of sight.
    void showHint() {
        const auto* tab = m_tabs.currentWidget()->findChild<const PlanTab*>();
        setText(tab ? tab->hint() : QString());
        if (m_tabs.tabBar()->sizeHint().width() + sizeHint().width() > m_tabs.width())
            setText({});
    }

    QTabWidget& m_tabs;
};

} // namespace

void addTabHint(QTabWidget& tabs) {
    tabs.setCornerWidget(new TabHint(tabs));
}

} // namespace inferplan

#include "app/window/tabhint.h"

#include "app/plantabs/plantab.h"
#include "app/widgets/textlabel.h"

#include <QTabWidget>

namespace inferplan {

void addTabHint(QTabWidget& tabs) {
    auto* hint = new TextLabel(&tabs);
    hint->setLook(TextLabel::Look::Hint);
    const auto showHint = [&tabs, hint] {
        const auto* tab = qobject_cast<const PlanTab*>(tabs.currentWidget());
        hint->setText(tab ? tab->hint() : QString());
    };
    showHint();
    tabs.setCornerWidget(hint);
    QObject::connect(&tabs, &QTabWidget::currentChanged, hint, showHint);
    for (const PlanTab* tab : tabs.findChildren<PlanTab*>())
        QObject::connect(tab, &PlanTab::hintChanged, hint, showHint);
}

} // namespace inferplan

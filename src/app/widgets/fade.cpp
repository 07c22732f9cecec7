#include "app/widgets/fade.h"

#include <QGraphicsOpacityEffect>
#include <QWidget>

namespace inferplan {

void setFaded(QWidget& widget, bool faded) {
    if (faded == (widget.graphicsEffect() != nullptr))
        return;
    // The effect is removed rather than disabled, since it slows every repaint while it is there.
    auto* effect = faded ? new QGraphicsOpacityEffect(&widget) : nullptr;
    if (effect)
        effect->setOpacity(0.35);
    widget.setGraphicsEffect(effect);
    // A chart is opaque, so nothing is repainted behind it, and its faded picture would land on its old one.
    for (QWidget* part : widget.findChildren<QWidget*>()) {
        if (part->inherits("QCustomPlot"))
            part->setAttribute(Qt::WA_OpaquePaintEvent, !faded);
    }
}

} // namespace inferplan

#include "app/widgets/flatstyle.h"

#include "app/widgets/theme.h"
#include "charts/theme.h"

#include <QPainter>
#include <QStyleOption>
#include <QTableView>

namespace inferplan {
namespace {

constexpr int cellMargin = 4;

QColor controlOutline(const QStyleOption& option, double strength = 0.25) {
    if (option.state.testFlag(QStyle::State_HasFocus))
        return option.palette.color(QPalette::Highlight);
    const double hover = option.state.testFlag(QStyle::State_MouseOver) ? 0.15 : 0;
    return blend(option.palette.color(QPalette::Window), option.palette.color(QPalette::WindowText), strength + hover);
}

void paintControlBox(QPainter& painter, const QStyleOption& option, const QColor& fill, double strength = 0.25) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(controlOutline(option, strength));
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    painter.restore();
}

void paintStroke(QPainter& painter, const QPolygonF& stroke, const QColor& color, double width) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(stroke);
    painter.restore();
}

void paintChevron(QPainter& painter, const QRectF& rect, double direction, const QColor& color) {
    const QPolygonF chevron{{-3, -1.5 * direction}, {0, 1.5 * direction}, {3, -1.5 * direction}};
    paintStroke(painter, chevron.translated(rect.center()), color, 1.25);
}

void paintFlatSlider(QPainter& painter, const QStyleOption& option, const QRectF& handle) {
    const QColor accent = option.palette.color(QPalette::Highlight);
    const double y = handle.center().y();
    const QPointF start(option.rect.left() + 3, y);
    paintStroke(painter, {start, QPointF(option.rect.right() - 2, y)},
                blend(option.palette.color(QPalette::Window), option.palette.color(QPalette::WindowText), 0.18), 4);
    paintStroke(painter, {start, handle.center()}, accent, 4);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(accent, 2));
    painter.setBrush(option.state.testFlag(QStyle::State_HasFocus) ? accent : option.palette.color(QPalette::Base));
    painter.drawEllipse(handle.center(), 6, 6);
    painter.restore();
}

/// The sort arrow stands above the title, so that it takes no width from a column.
void paintFlatHeader(QPainter& painter, const QStyleOptionHeader& option) {
    painter.fillRect(option.rect, option.palette.base());
    painter.fillRect(QRect(option.rect.bottomLeft(), option.rect.bottomRight()),
                     blend(option.palette.color(QPalette::Base), option.palette.color(QPalette::Text), 0.3));
    const bool sorted = option.sortIndicator != QStyleOptionHeader::None;
    painter.setPen(sorted ? option.palette.color(QPalette::Highlight) : mutedColor(option.palette));
    const QRect words = option.rect.adjusted(cellMargin + 1, 2, -cellMargin - 1, 0);
    painter.drawText(words, static_cast<int>(option.textAlignment) | Qt::TextDontClip,
                     option.fontMetrics.elidedText(option.text, Qt::ElideRight, words.width() + cellMargin));
    if (sorted)
        paintChevron(painter, QRectF(option.rect.topLeft(), QSizeF(option.rect.width(), 7)),
                     option.sortIndicator == QStyleOptionHeader::SortUp ? 1 : -1, painter.pen().color());
}

} // namespace

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
    if (metric == PM_ScrollBarExtent)
        return 12;
    if (metric == PM_ToolTipLabelFrameWidth)
        return 6;
    if (metric == PM_MenuButtonIndicator)
        return 18;
    if (metric == PM_FocusFrameHMargin && qobject_cast<const QTableView*>(widget))
        return cellMargin;
    return QProxyStyle::pixelMetric(metric, option, widget);
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* returnData) const {
    if (hint == SH_Slider_AbsoluteSetButtons)
        return Qt::LeftButton;
    if (hint == SH_ComboBox_Popup || hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText)
        return 0;
    return QProxyStyle::styleHint(hint, option, widget, returnData);
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const {
    QSize result = QProxyStyle::sizeFromContents(type, option, size, widget);
    if (type == CT_ComboBox || type == CT_SpinBox || type == CT_LineEdit || type == CT_ToolButton)
        result.setHeight(std::max(result.height(), option->fontMetrics.height() + 9));
    if (type == CT_ToolButton)
        result.rwidth() += 6;
    if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option); header && header->icon.isNull())
        result = header->fontMetrics.size(0, header->text) + QSize(2 * cellMargin + 2, 10);
    if (type == CT_Slider)
        result.rheight() += 2;
    return result;
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    const QPalette& palette = option->palette;
    if (element == PE_FrameTabBarBase) {
        painter->fillRect(QRect(option->rect.bottomLeft(), option->rect.bottomRight()), borderColor(palette));
    } else if (element == PE_Frame) {
        painter->setPen(option->state.testFlag(State_HasFocus) ? controlOutline(*option) : borderColor(palette));
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
    } else if (element == PE_PanelTipLabel) {
        painter->fillRect(option->rect, palette.toolTipBase());
        painter->setPen(blend(palette.color(QPalette::ToolTipBase), palette.color(QPalette::ToolTipText), 0.35));
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
    } else if (element == PE_IndicatorCheckBox && !option->state.testFlag(State_NoChange)) {
        const bool on = option->state.testFlag(State_On);
        paintControlBox(*painter, *option, palette.color(on ? QPalette::Highlight : QPalette::Base), 0.45);
        const QPolygonF tick{{-3.5, 0}, {-1, 2.5}, {3.5, -2.5}};
        if (on)
            paintStroke(*painter, tick.translated(QRectF(option->rect).center()),
                        palette.color(QPalette::HighlightedText), 1.75);
    } else {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
    if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option); header && element == CE_Header) {
        paintFlatHeader(*painter, *header);
    } else if (element == CE_ToolBar) {
        painter->fillRect(QRect(option->rect.bottomLeft(), option->rect.bottomRight()), borderColor(option->palette));
    } else if (element != CE_TabBarTabShape) {
        QProxyStyle::drawControl(element, option, painter, widget);
    } else if (option->state.testAnyFlags(State_Selected | State_MouseOver)) {
        const QRect underline(option->rect.left() + 4, option->rect.bottom() - 1, option->rect.width() - 8, 2);
        painter->fillRect(underline, option->state.testFlag(State_Selected) ? option->palette.color(QPalette::Highlight)
                                                                            : mutedColor(option->palette));
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const {
    if (control == CC_Slider && option->state.testFlag(State_Horizontal))
        paintFlatSlider(*painter, *option, subControlRect(control, option, SC_SliderHandle, widget));
    else
        QProxyStyle::drawComplexControl(control, option, painter, widget);
}

} // namespace inferplan

#include "charts/chartview.h"

#include "charts/canvas.h"
#include "charts/captions.h"
#include "charts/inputfiles.h"
#include "charts/readout.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QMouseEvent>
#include <QToolTip>

#include <cmath>

namespace inferplan {
namespace {

constexpr double zoomStep = 0.8;

} // namespace

void ChartView::hover(QPointF pixel) {
    const Readout readout = readoutAt(chart(), frame(), pixel);
    if (m_markersDraggable && markerAt(chart(), frame(), pixel))
        setCursor(Qt::SizeHorCursor);
    else if (m_clickable && (readout.point || (chart().heatMap && frame().shows(pixel))))
        setCursor(Qt::PointingHandCursor);
    else
        setCursor(m_zoomed ? Qt::OpenHandCursor : Qt::ArrowCursor);
    m_canvas->setHighlight(readout.anchor);
    scheduleRedraw();
    if (readout.text.isEmpty())
        QToolTip::hideText();
    else
        QToolTip::showText(mapToGlobal(pixel.toPoint()),
                           "<p style='white-space:pre'>" + readout.text.toHtmlEscaped() + "</p>", this);
}

void ChartView::askToSave(const QString& suffix) {
    QFileDialog dialog(this, tr("Save Chart"), {}, tr("%1 files (*.%2)").arg(suffix.toUpper(), suffix));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    dialog.selectFile("chart." + suffix);
    if (dialog.exec() != QDialog::Accepted)
        return;
    const QString path = dialog.selectedFiles().constFirst();
    if (!mayWriteTo(this, path))
        return;
    if (const std::optional<QString> reason = save(path)) {
        QMessageBox box(QMessageBox::Warning, tr("Save Chart"), tr("%1 could not be saved. %2").arg(path, *reason),
                        QMessageBox::Ok, this);
        box.setTextFormat(Qt::PlainText);
        box.exec();
    }
}

void ChartView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    QToolTip::hideText();
    m_press = Press{event->position(), m_canvas->viewport(),
                    m_markersDraggable ? markerAt(chart(), frame(), event->position()) : std::nullopt};
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    if (!m_press) {
        hover(event->position());
        return;
    }
    const QPointF shift = event->position() - m_press->pixel;
    m_press->moved = m_press->moved || shift.manhattanLength() > 3;
    if (m_press->moved && m_press->marker) {
        const QPointF value = frame().toValue(event->position());
        emit markerDragged(*m_press->marker, value.x(), value.y());
    } else if (m_press->moved && m_zoomed) {
        pan(m_press->view, shift);
    }
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !m_press)
        return;
    const Press press = *std::exchange(m_press, std::nullopt);
    if (press.marker) {
        refit();
        emit markerReleased();
    } else if (!press.moved && frame().shows(press.pixel) && !hasNothingToDraw(chart())) {
        const QPointF value = frame().toValue(press.pixel);
        if (const auto point = readoutAt(chart(), frame(), press.pixel).point)
            emit pointClicked(point->first, point->second);
        emit clicked(value.x(), value.y());
    }
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    resetZoom();
}

void ChartView::leaveEvent(QEvent* /*event*/) {
    m_canvas->setHighlight(std::nullopt);
    scheduleRedraw();
}

void ChartView::wheelEvent(QWheelEvent* event) {
    if (frame().shows(event->position()) && !hasNothingToDraw(chart()))
        zoomAround(event->position(), std::pow(zoomStep, event->angleDelta().y() / 120.0));
    else
        event->ignore();
}

void ChartView::keyPressEvent(QKeyEvent* event) {
    const QRectF area = frame().area;
    const auto panBy = [&](double x, double y) { pan(frame().view, {x * area.width() / 8, y * area.height() / 8}); };
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        zoomAround(area.center(), zoomStep);
        break;
    case Qt::Key_Minus:
        zoomAround(area.center(), 1 / zoomStep);
        break;
    case Qt::Key_0:
        resetZoom();
        break;
    case Qt::Key_Left:
    case Qt::Key_Right:
        panBy(event->key() == Qt::Key_Left ? 1 : -1, 0);
        break;
    case Qt::Key_Up:
    case Qt::Key_Down:
        panBy(0, event->key() == Qt::Key_Up ? 1 : -1);
        break;
    default:
        QWidget::keyPressEvent(event);
    }
}

void ChartView::contextMenuEvent(QContextMenuEvent* event) {
    QMenu menu(this);
    menu.addAction(tr("&Reset Zoom"), this, &ChartView::resetZoom)->setEnabled(m_zoomed);
    menu.addSeparator();
    menu.addAction(tr("Save as &PNG…"), this, [this] { askToSave("png"); });
    menu.addAction(tr("Save as &SVG…"), this, [this] { askToSave("svg"); });
    menu.addAction(tr("Save Data as &CSV…"), this, [this] { askToSave("csv"); });
    menu.exec(event->globalPos());
}

} // namespace inferplan

#include "app/help/helpview.h"

#include "app/help/helppage.h"

#include <QEvent>
#include <QScrollBar>

namespace inferplan {

HelpView::HelpView(QWidget* parent) : QTextBrowser(parent) {
    document()->setDocumentMargin(18);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn); // The images' width must not depend on the page's length.
    connect(this, &QTextBrowser::sourceChanged, this, [this](const QUrl& url) {
        finishPage();
        if (url.hasFragment())
            scrollToAnchor(url.fragment());
    });
}

void HelpView::showPage(const QString& page) {
    setSource(QUrl("qrc:/docs/" + page));
    if (!source().hasFragment())
        verticalScrollBar()->setValue(0);
}

void HelpView::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    if (std::exchange(m_imageWidth, viewport()->width()) != m_imageWidth)
        fitImages();
}

void HelpView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        finishPage();
}

void HelpView::finishPage() {
    styleHelpPage(*document(), palette());
    fitImages();
}

void HelpView::fitImages() {
    const double width = viewport()->width() - 2 * document()->documentMargin() - 2;
    fitHelpImages(*document(), std::max(width, 1.0), devicePixelRatioF());
}

} // namespace inferplan

#include "app/help/helpwindow.h"

#include "ui_helpwindow.h"

#include <QAction>
#include <QScreen>
#include <QScrollBar>

namespace inferplan {

HelpWindow::HelpWindow(QWidget* parent) : QDialog(parent), m_ui(std::make_unique<Ui::HelpWindow>()) {
    m_ui->setupUi(this);
    resize(QSize(860, 820).boundedTo(screen()->availableSize() * 0.9));
    m_ui->back->setShortcut(QKeySequence::Back);
    connect(m_ui->back, &QToolButton::clicked, m_ui->page, &HelpView::backward);
    connect(m_ui->page, &HelpView::backwardAvailable, m_ui->back, &QWidget::setEnabled);
    connect(m_ui->guide, &QToolButton::clicked, this, &HelpWindow::showGuide);
    connect(m_ui->glossary, &QToolButton::clicked, this, &HelpWindow::showGlossary);
    connect(m_ui->page, &HelpView::sourceChanged, m_ui->notFound, &QWidget::hide);

    m_ui->notFound->hide();
    addAction({}, QKeySequence::Find, m_ui->find, [this] { m_ui->find->setFocus(Qt::ShortcutFocusReason); });
    connect(m_ui->find, &QLineEdit::returnPressed, this, &HelpWindow::findNext);
    connect(m_ui->find, &QLineEdit::textEdited, this, [this] {
        m_ui->page->moveCursor(QTextCursor::Start);
        findNext();
    });
}

HelpWindow::~HelpWindow() = default;

void HelpWindow::showGuide() {
    showPage("guide.md");
}

void HelpWindow::showGlossary() {
    showPage("glossary.md");
}

void HelpWindow::showPage(const QString& page) {
    show();
    m_ui->page->showPage(page);
    m_ui->page->setFocus();
    raise();
    activateWindow();
}

void HelpWindow::findNext() {
    const QString wanted = m_ui->find->text();
    bool isFound = wanted.isEmpty() || m_ui->page->find(wanted);
    if (!isFound) {
        m_ui->page->moveCursor(QTextCursor::Start);
        isFound = m_ui->page->find(wanted);
    }
    m_ui->notFound->setVisible(!isFound);
    // What follows a term matters as much as the term, so a match is brought to the upper part of the page.
    QScrollBar* bar = m_ui->page->verticalScrollBar();
    bar->setValue(bar->value() + m_ui->page->cursorRect().top() - m_ui->page->height() / 4);
}

} // namespace inferplan

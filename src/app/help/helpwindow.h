#pragma once

#include <QDialog>

#include <memory>

namespace inferplan {

namespace Ui {
class HelpWindow;
}

/// The guide, the glossary and the pages that they link to, in a window that can stay open beside the main one.
class HelpWindow : public QDialog {
    Q_OBJECT

public:
    explicit HelpWindow(QWidget* parent = nullptr);
    ~HelpWindow() override;

    void showGuide();
    void showGlossary();

private:
    void showPage(const QString& page);
    void findNext();

    std::unique_ptr<Ui::HelpWindow> m_ui;
};

} // namespace inferplan

#pragma once

#include <QTextBrowser>

namespace inferplan {

/// Shows the pages of the manual that are compiled into the program. Its links never lead anywhere else.
class HelpView : public QTextBrowser {
    Q_OBJECT

public:
    explicit HelpView(QWidget* parent = nullptr);

    /// `page` is a file of docs/, such as "guide.md".
    void showPage(const QString& page);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void finishPage();
    void fitImages();

    int m_imageWidth = 0;
};

} // namespace inferplan

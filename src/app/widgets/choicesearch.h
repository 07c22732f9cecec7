#pragma once

#include <QFrame>

class QComboBox;
class QLineEdit;
class QListWidget;

namespace inferplan {

/// The drop-down of a long list, with a search box above the items. It deletes itself when it closes.
class ChoiceSearch : public QFrame {
    Q_OBJECT

public:
    /// Opens below the box, with `typed` in the search box.
    ChoiceSearch(QComboBox& box, const QString& typed);

signals:
    /// The index is that of the box's item.
    void picked(int index);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void placeBelow(const QComboBox& box);
    void narrow(const QString& typed);
    void pick();

    QLineEdit* m_search;
    QListWidget* m_items;
    int m_choiceCount;
};

} // namespace inferplan

#pragma once

#include <QComboBox>

#include <string>
#include <vector>

namespace inferplan {

struct Choice {
    std::string id;
    QString label;

    bool operator==(const Choice&) const = default;
};

using Choices = std::vector<Choice>;

/// A drop-down list that stays narrow however long its labels are. A long list opens with a search box.
class ChoiceBox : public QComboBox {
    Q_OBJECT

public:
    explicit ChoiceBox(QWidget* parent = nullptr);

    /// A current choice that the list lacks is added to it, so that the box always tells the truth.
    void showChoices(Choices choices, const std::string& current);
    [[nodiscard]] std::string currentId() const;

    void showPopup() override;

signals:
    /// Only ever by the user.
    void chosen(const std::string& id);

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] bool isLong() const;
    void search(const QString& typed);

    Choices m_choices;
};

} // namespace inferplan

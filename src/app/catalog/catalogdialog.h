#pragma once

#include "app/document/document.h"
#include "app/widgets/choicebox.h"
#include "app/widgets/numberbox.h"
#include "io/catalog/figures.h"

#include <QDialog>
#include <set>

class QFormLayout;

namespace inferplan {

/// A dialog that makes one edit to the catalog. It stays open, with what was typed, when the edit is refused.
class CatalogDialog : public QDialog {
    Q_OBJECT

public:
    CatalogDialog(Document& document, QWidget* parent);

    void accept() override;

protected:
    /// The boxes of a list of figures, by key.
    using FigureBoxes = std::map<std::string, NumberBox*>;

    /// Throws InputError.
    virtual void change(CatalogChanges& changes) const = 0;
    /// After the user has changed a number.
    virtual void numberEdited() {}

    /// Has the box keep what is typed into it.
    void holdNumber(NumberBox* box, NumberBox::Bounds bounds);
    /// The box shows the scenario's currency, and `per` follows its code. The bounds are in dollars.
    void holdMoney(NumberBox* box, const QString& per, NumberBox::Bounds bounds);
    // These take and give dollars for a box that holds money, and any other number as it is.
    void showNumber(NumberBox* box, std::optional<double> value) const;
    [[nodiscard]] std::optional<double> numberIn(const NumberBox* box) const;
    /// A row for each figure. Each box is named by its key, and the Tab key reaches the first from `previous`.
    [[nodiscard]] FigureBoxes addFigureRows(QFormLayout* form, const std::vector<FigureSpec>& specs, QWidget* previous);
    void showFigures(const FigureBoxes& boxes, const Figures& figures) const;
    /// Without those that are empty.
    [[nodiscard]] Figures figuresIn(const FigureBoxes& boxes) const;

    [[nodiscard]] Document& document() const { return m_document; }
    [[nodiscard]] const Currency& currency() const { return m_document.scenario().currency; }
    [[nodiscard]] static std::string today();

private:
    Document& m_document;
    std::set<const NumberBox*> m_moneyBoxes;
    NumberBox* m_unconfirmed = nullptr; ///< Typed into, and not accepted by the box.
};

template <class Chip>
[[nodiscard]] Choices chipChoices(const std::vector<std::shared_ptr<const Chip>>& chips) {
    Choices choices;
    for (const auto& chip : chips)
        choices.push_back({chip->id, QString::fromStdString(chip->name + "   " + chip->id)});
    return choices;
}

} // namespace inferplan

#pragma once

#include "app/document/document.h"
#include "app/widgets/choicebox.h"
#include "app/widgets/numberbox.h"
#include "io/catalog/figures.h"

#include <QDialog>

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
    /// A row for each figure. Each box is named by its key, and the Tab key reaches the first from `previous`.
    [[nodiscard]] FigureBoxes addFigureRows(QFormLayout* form, const std::vector<FigureSpec>& specs, QWidget* previous);
    static void showFigures(const FigureBoxes& boxes, const Figures& figures);
    /// Without those that are empty.
    [[nodiscard]] static Figures figuresIn(const FigureBoxes& boxes);

    [[nodiscard]] Document& document() const { return m_document; }
    [[nodiscard]] static std::string today();

private:
    Document& m_document;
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

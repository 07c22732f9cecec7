#pragma once

#include "app/catalog/catalogdialog.h"
#include "io/prices/pricefile.h"

namespace inferplan {

namespace Ui {
class RefreshDialog;
}

/// Shows what a file of prices or types would change, and takes in the rows that the user keeps.
class RefreshDialog : public CatalogDialog {
    Q_OBJECT

public:
    RefreshDialog(Document& document, QString path, QWidget* parent);
    ~RefreshDialog() override;

    /// Asks about whatever the file leaves open. Returns false when the user cancels, or has been told why the
    /// file cannot be used.
    bool readFile();

private:
    void change(CatalogChanges& changes) const override;
    [[nodiscard]] bool answer(const Question& question);
    void preview();
    void showRows();
    [[nodiscard]] bool& isIncluded(std::size_t row);

    std::unique_ptr<Ui::RefreshDialog> m_ui;
    QString m_path;
    SheetHints m_hints;
    PriceSheet m_sheet;
    Refresh m_refresh;
};

} // namespace inferplan

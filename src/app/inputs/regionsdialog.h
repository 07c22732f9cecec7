#pragma once

#include <QDialog>

#include <memory>
#include <string>
#include <vector>

namespace inferplan {

namespace Ui {
class RegionsDialog;
}

class Document;

/// Lets the user tick the regions, of any clouds, that the search covers.
class RegionsDialog : public QDialog {
    Q_OBJECT

public:
    RegionsDialog(Document& document, QWidget* parent);
    ~RegionsDialog() override;

    void accept() override;

private:
    [[nodiscard]] std::vector<std::string> tickedRegions() const;

    std::unique_ptr<Ui::RegionsDialog> m_ui;
    Document& m_document;
};

} // namespace inferplan

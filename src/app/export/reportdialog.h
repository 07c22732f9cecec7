#pragma once

#include "core/scenario/scenario.h"

#include <QDialog>

class QCheckBox;

namespace inferplan {

namespace Ui {
class ReportDialog;
}

/// Asks for a report's title, author, notes and appendices.
class ReportDialog : public QDialog {
    Q_OBJECT

public:
    ReportDialog(const Scenario& scenario, QWidget* parent);
    ~ReportDialog() override;

    void applyTo(Scenario& scenario) const;

private:
    [[nodiscard]] QCheckBox& boxOf(std::string_view appendix) const;
    [[nodiscard]] std::string typedNotes() const;
    void checkNotes();

    std::unique_ptr<Ui::ReportDialog> m_ui;
};

} // namespace inferplan

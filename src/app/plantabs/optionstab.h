#pragma once

#include "app/inputs/binder.h"
#include "app/plantabs/plantab.h"

namespace inferplan {

namespace Ui {
class OptionsTab;
}

/// The whole catalog ranked for the scenario. A click on a row or a dot adopts that option.
class OptionsTab : public PlanTab {
    Q_OBJECT

public:
    explicit OptionsTab(PlanService& plans, QWidget* parent = nullptr);
    ~OptionsTab() override;

protected:
    void showOverview(const std::shared_ptr<const Overview>& overview) override;

private:
    void bindScope();
    void showScope();
    void showTable();
    void showScatter();
    void adoptAt(std::size_t index);
    void exportCsv();
    [[nodiscard]] std::vector<Option> optionsAt(const std::vector<std::size_t>& rows) const;

    std::unique_ptr<Ui::OptionsTab> m_ui;
    Binder m_binder;
    Scenario m_scenario; ///< The one that the options on show were ranked for.
    std::shared_ptr<const Alternatives> m_shown;
    std::optional<Side> m_adoptedSide;
    std::vector<std::vector<std::size_t>> m_optionAtDot;
};

} // namespace inferplan

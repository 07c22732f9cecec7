#pragma once

#include "app/plantabs/plantab.h"
#include "present/chart.h"

class QAction;

namespace inferplan {

namespace Ui {
class OptionsTab;
}

/// The whole catalog ranked for the scenario. Browsing it changes nothing, until the user takes a fleet.
class OptionsTab : public PlanTab {
    Q_OBJECT

public:
    explicit OptionsTab(PlanService& plans, QWidget* parent = nullptr);
    ~OptionsTab() override;

protected:
    void showOverview(const std::shared_ptr<const Overview>& overview) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void bindScope();
    void bindScopeAction(QAction* action, std::function<bool(const Scenario&)> get,
                         std::function<void(Scenario&, bool)> set);
    void showTable();
    void showScatter();
    void showSelection();
    void startOver();
    void adoptAt(std::size_t index);
    void exportCsv();

    std::unique_ptr<Ui::OptionsTab> m_ui;
    Scenario m_scenario; ///< The one that the options on show were ranked for.
    std::shared_ptr<const Alternatives> m_shown;
    std::string m_selected; ///< This identifies the selected option in a later ranking too.
    Chart m_scatter;        ///< It lacks the marker of the selected option.
    std::vector<std::vector<std::size_t>> m_optionAtDot;
};

} // namespace inferplan

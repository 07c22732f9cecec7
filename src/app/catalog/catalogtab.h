#pragma once

#include "app/plantabs/plantab.h"
#include "io/catalog/usercatalog.h"
#include "present/catalog/listings.h"

namespace inferplan {

namespace Ui {
class CatalogTab;
}

/// The machines, GPUs and CPUs that plans are made from, with their sources, and the user's changes to them.
class CatalogTab : public PlanTab {
    Q_OBJECT

public:
    explicit CatalogTab(PlanService& plans, QWidget* parent = nullptr);
    ~CatalogTab() override;

protected:
    void showOverview(const std::shared_ptr<const Overview>& overview) override;
    [[nodiscard]] bool showsResults() const override { return false; }

private:
    void connectActions();
    void showCatalog();
    void showListing();
    void showSelection();
    void showWhoseCatalog();
    /// Brings the entry that a dialog has added into view.
    void showAdded(const char* kind, const std::string& name);

    /// Null unless a machine is selected.
    [[nodiscard]] const Instance* selectedMachine() const;
    /// Null unless one of the user's chips is selected.
    [[nodiscard]] const OwnChip* selectedOwnChip() const;

    void setPrice();
    void addMachine(bool owned);
    void addChip(Side side);
    void editSelected();
    void refreshFromFile();
    /// Asks first.
    void discard(const QString& action, const QString& question, const CatalogEdit& edit);

    std::unique_ptr<Ui::CatalogTab> m_ui;
    const Catalog* m_shown = nullptr;
    Currency m_shownCurrency;
    CatalogListing m_listing; ///< Without its table, which the view holds.
    std::string m_name;       ///< Of the selected row. Empty when there is none.
    std::string m_region;
};

} // namespace inferplan

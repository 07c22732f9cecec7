#include "app/inputs/regionsdialog.h"

#include "app/document/document.h"
#include "app/widgets/qttext.h"
#include "core/planning/edits.h"
#include "core/planning/regions.h"
#include "ui_regionsdialog.h"

#include <QPushButton>

namespace inferplan {

RegionsDialog::RegionsDialog(Document& document, QWidget* parent)
    : QDialog(parent), m_ui(std::make_unique<Ui::RegionsDialog>()), m_document(document) {
    m_ui->setupUi(this);
    for (const Provider& cloud : document.catalog().providers) {
        auto* branch = new QTreeWidgetItem(m_ui->regions, {toQt(cloud.name)});
        branch->setFlags(branch->flags() | Qt::ItemIsAutoTristate);
        for (const std::string& region : cloud.regions) {
            auto* leaf = new QTreeWidgetItem(branch, {toQt(region)});
            leaf->setCheckState(0,
                                coversRegion(document.scenario().market, cloud, region) ? Qt::Checked : Qt::Unchecked);
        }
    }
    for (QTreeWidgetItemIterator item(m_ui->regions); *item != nullptr; ++item)
        (*item)->setSizeHint(0, {0, fontMetrics().height() + 8});
    m_ui->regions->expandAll();
    connect(m_ui->regions, &QTreeWidget::itemChanged, this,
            [this] { m_ui->buttons->button(QDialogButtonBox::Ok)->setEnabled(!tickedRegions().empty()); });
}

RegionsDialog::~RegionsDialog() = default;

std::vector<std::string> RegionsDialog::tickedRegions() const {
    std::vector<std::string> regions;
    for (QTreeWidgetItemIterator item(m_ui->regions, QTreeWidgetItemIterator::Checked); *item != nullptr; ++item) {
        if ((*item)->parent() != nullptr)
            regions.push_back((*item)->text(0).toStdString());
    }
    return regions;
}

void RegionsDialog::accept() {
    m_document.edit(tr("Change regions"), [this](Scenario& scenario) {
        Market market = scenario.market;
        market.regions = tickedRegions();
        setMarket(scenario, std::move(market), m_document.catalog());
    });
    QDialog::accept();
}

} // namespace inferplan

#include "app/catalog/catalogtab.h"

#include "app/catalog/catalogedits.h"
#include "app/catalog/chipdialog.h"
#include "app/catalog/machinedialog.h"
#include "app/catalog/pricedialogs.h"
#include "app/catalog/refreshdialog.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/qttext.h"
#include "io/catalog/catalogedits.h"
#include "present/plan/cards.h"
#include "present/prices/pricetext.h"
#include "ui_catalogtab.h"

#include <QMenu>
#include <QMessageBox>

namespace inferplan {

CatalogTab::CatalogTab(PlanService& plans, QWidget* parent)
    : PlanTab(plans, parent), m_ui(std::make_unique<Ui::CatalogTab>()) {
    m_ui->setupUi(this);
    m_ui->kind->showChoices({{"machines", tr("Machines")}, {"gpus", tr("GPUs")}, {"cpus", tr("CPUs")}}, "machines");
    connect(m_ui->kind, &ChoiceBox::chosen, this, &CatalogTab::showListing);
    connect(m_ui->filter, &QLineEdit::textChanged, m_ui->table, &DataTable::setFilter);
    connect(m_ui->table, &DataTable::currentRowChanged, this, &CatalogTab::showSelection);
    connect(m_ui->table, &DataTable::doubleClicked, this,
            [this] { (m_ui->setPrice->isEnabled() ? m_ui->setPrice : m_ui->edit)->click(); });
    connect(&document(), &Document::changed, this, &CatalogTab::showCatalog);
    connectActions();
}

CatalogTab::~CatalogTab() = default;

void CatalogTab::connectActions() {
    const auto giveMenu = [this](QPushButton* button, const QList<QAction*>& actions) {
        button->setMenu(new QMenu(this));
        button->menu()->addActions(actions);
    };
    giveMenu(m_ui->add, {m_ui->addOwnedAction, m_ui->addRentedAction, m_ui->addGpuAction, m_ui->addCpuAction});
    giveMenu(m_ui->remove,
             {m_ui->removeEntryAction, m_ui->resetRowAction, m_ui->resetPricesAction, m_ui->resetAllAction});
    connect(m_ui->setPrice, &QPushButton::clicked, this, &CatalogTab::setPrice);
    connect(m_ui->discount, &QPushButton::clicked, this, [this] { DiscountDialog(document(), this).exec(); });
    connect(m_ui->refreshPrices, &QPushButton::clicked, this, &CatalogTab::refreshFromFile);
    connect(m_ui->edit, &QPushButton::clicked, this, &CatalogTab::editSelected);
    connect(m_ui->addOwnedAction, &QAction::triggered, this, [this] { addMachine(true); });
    connect(m_ui->addRentedAction, &QAction::triggered, this, [this] { addMachine(false); });
    connect(m_ui->addGpuAction, &QAction::triggered, this, [this] { addChip(Side::Gpu); });
    connect(m_ui->addCpuAction, &QAction::triggered, this, [this] { addChip(Side::Cpu); });
    connect(m_ui->removeEntryAction, &QAction::triggered, this, [this] {
        discard(tr("Remove Entry"), tr("Remove your entry “%1”?").arg(toQt(m_name)),
                [this](CatalogChanges& changes) { removeEntry(changes, m_name, document().baseCatalog()); });
    });
    connect(m_ui->resetRowAction, &QAction::triggered, this, [this] {
        discard(tr("Remove Prices"), tr("Remove your prices of %1 in %2?").arg(toQt(m_name), toQt(m_region)),
                [this](CatalogChanges& changes) { resetPrices(changes, m_name, m_region); });
    });
    connect(m_ui->resetPricesAction, &QAction::triggered, this, [this] {
        discard(tr("Remove Prices"), tr("Remove every price that you have set or taken from a file?"),
                [](CatalogChanges& changes) { changes.prices.clear(); });
    });
    connect(m_ui->resetAllAction, &QAction::triggered, this, [this] {
        discard(tr("Empty the Catalog"), tr("Remove all of your prices, discounts, machines and chips?"),
                [](CatalogChanges& changes) { changes = {}; });
    });
    connect(m_ui->useMine, &QPushButton::clicked, this,
            [this] { attempt(this, tr("Use My Catalog"), [this] { useOwnCatalog(document()); }); });
    connect(m_ui->copyToMine, &QPushButton::clicked, this, [this] {
        const QString question = tr("Add these entries to your catalog? They replace yours of the same names.");
        if (QMessageBox::question(this, tr("Add to My Catalog"), question) == QMessageBox::Yes)
            attempt(this, tr("Add to My Catalog"), [this] { keepCarriedCatalog(document()); });
    });
}

void CatalogTab::showOverview(const std::shared_ptr<const Overview>& /*overview*/) {
    showCatalog();
}

void CatalogTab::showCatalog() {
    if (!isVisible())
        return;
    const Currency& currency = document().scenario().currency;
    const bool isOtherCurrency = std::exchange(m_shownCurrency, currency) != currency;
    if (std::exchange(m_shown, &catalog()) != &catalog() || isOtherCurrency)
        showListing();
    showWhoseCatalog();
}

void CatalogTab::showWhoseCatalog() {
    const bool carried = document().scenario().carried.changes != nullptr;
    const QString summary = toQt(changesSummary(document().changes(), catalog()));
    if (carried) {
        m_ui->whose->setText(tr("This scenario brings its own catalog: %1. Edits here change only the scenario.")
                                 .arg(summary.isEmpty() ? tr("list prices") : summary));
    } else {
        m_ui->whose->setText(summary.isEmpty()
                                 ? tr("Built-in list prices. What you change here is kept for all your scenarios.")
                                 : tr("Your catalog: %1.").arg(summary));
    }
    m_ui->whose->setTone(carried ? Tone::Caution : Tone::Plain);
    m_ui->whose->setExplanation(carried ? QString() : toQt(userCatalogPath().string()));
    m_ui->useMine->setVisible(carried);
    m_ui->copyToMine->setVisible(carried && !summary.isEmpty());
}

void CatalogTab::showListing() {
    const std::pair selected(m_name, m_region);
    const std::string kind = m_ui->kind->currentId();
    if (kind == "gpus")
        m_listing = gpuListing(catalog());
    else if (kind == "cpus")
        m_listing = cpuListing(catalog());
    else
        m_listing = machineListing(catalog(), document().scenario().currency);
    m_ui->table->showTable(std::move(m_listing.table), std::move(m_listing.sortKeys));
    m_ui->table->fitWidthWithout(m_listing.dispensable);
    m_ui->table->selectTableRow(std::ranges::find(m_listing.entries, selected) - m_listing.entries.begin());
}

void CatalogTab::showSelection() {
    const std::optional<std::size_t> row = m_ui->table->currentTableRow();
    std::tie(m_name, m_region) = row ? m_listing.entries.at(*row) : std::pair<std::string, std::string>();
    m_ui->sources->setPlainText(row ? toQt(m_listing.sources.at(*row)) : QString());
    m_ui->count->setText(tr("%1 of %2 rows").arg(m_ui->table->shownRows().size()).arg(m_listing.entries.size()));

    const CatalogChanges& changes = document().changes();
    const Instance* machine = selectedMachine();
    const auto isOfRow = [this](const auto& price) {
        return equalsIgnoringCase(price.first.instance, m_name) && equalsIgnoringCase(price.first.region, m_region);
    };
    m_ui->setPrice->setEnabled(machine != nullptr && machine->provider != ownProvider);
    m_ui->edit->setEnabled(machine != nullptr || selectedOwnChip() != nullptr);
    m_ui->removeEntryAction->setEnabled(machine ? machine->provenance.own : selectedOwnChip() != nullptr);
    m_ui->resetRowAction->setEnabled(std::ranges::any_of(changes.prices, isOfRow));
    m_ui->resetPricesAction->setEnabled(!changes.prices.empty());
    m_ui->remove->setEnabled(changes != CatalogChanges{});
}

void CatalogTab::showAdded(const char* kind, const std::string& name) {
    m_ui->kind->setCurrentIndex(m_ui->kind->findData(kind));
    m_ui->filter->setText(toQt(name));
    showListing();
    const auto& entries = m_listing.entries;
    m_ui->table->selectTableRow(std::ranges::find(entries, name, [](const auto& entry) { return entry.first; }) -
                                entries.begin());
}

const Instance* CatalogTab::selectedMachine() const {
    return m_ui->kind->currentId() == "machines" ? catalog().instance(m_name) : nullptr;
}

const OwnChip* CatalogTab::selectedOwnChip() const {
    const CatalogChanges& changes = document().changes();
    return entryWith(m_ui->kind->currentId() == "gpus" ? changes.gpus : changes.cpus, &OwnChip::id, m_name);
}

void CatalogTab::setPrice() {
    PriceDialog(document(), m_name, m_region, this).exec();
}

void CatalogTab::addMachine(bool owned) {
    const Instance* model = selectedMachine();
    OwnMachine start = machineLike(model ? *model : document().baseCatalog().instances.front());
    start.name.clear();
    start.family.clear();
    if (owned || start.isOwned())
        start.provider = owned ? ownProvider : "";
    if (MachineDialog(document(), std::move(start), this).exec() == QDialog::Accepted)
        showAdded("machines", document().changes().machines.back().name);
}

void CatalogTab::addChip(Side side) {
    if (ChipDialog(document(), side, {.like = m_name}, this).exec() != QDialog::Accepted)
        return;
    const CatalogChanges& changes = document().changes();
    showAdded(side == Side::Gpu ? "gpus" : "cpus", (side == Side::Gpu ? changes.gpus : changes.cpus).back().id);
}

void CatalogTab::editSelected() {
    if (const Instance* machine = selectedMachine()) {
        const OwnMachine* own = entryWith(document().changes().machines, &OwnMachine::name, machine->name);
        MachineDialog(document(), own ? *own : machineLike(*machine), this).exec();
    } else if (const OwnChip* chip = selectedOwnChip()) {
        ChipDialog(document(), m_ui->kind->currentId() == "gpus" ? Side::Gpu : Side::Cpu, *chip, this).exec();
    }
}

void CatalogTab::refreshFromFile() {
    const QString path = askOpenPath(this, tr("Refresh from a File"),
                                     tr("Price tables and AWS types (*.csv *.tsv *.txt *.json);;All files (*)"));
    if (path.isEmpty())
        return;
    if (RefreshDialog dialog(document(), path, this); dialog.readFile())
        dialog.exec();
}

void CatalogTab::discard(const QString& action, const QString& question, const CatalogEdit& edit) {
    QMessageBox box(QMessageBox::Question, action, question, QMessageBox::Yes | QMessageBox::Cancel, this);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::Cancel);
    if (box.exec() == QMessageBox::Yes)
        attempt(this, action, [&] { editCatalog(document(), action, edit); });
}

} // namespace inferplan

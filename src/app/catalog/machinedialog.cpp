#include "app/catalog/machinedialog.h"

#include "app/widgets/qttext.h"
#include "core/planning/edits.h"
#include "core/text/inputerror.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/catalogedits.h"
#include "present/format.h"
#include "present/labels.h"
#include "ui_machinedialog.h"

namespace inferplan {

MachineDialog::MachineDialog(Document& document, OwnMachine start, QWidget* parent)
    : CatalogDialog(document, parent), m_ui(std::make_unique<Ui::MachineDialog>()), m_start(std::move(start)) {
    m_ui->setupUi(this);
    const QString adding = m_start.isOwned() ? tr("Add Owned Server") : tr("Add Rented Machine");
    setWindowTitle(isNew() ? adding : tr("Edit Machine"));
    m_ui->name->setText(toQt(m_start.name));
    m_ui->name->setEnabled(isNew());
    m_ui->owned->setVisible(m_start.isOwned());
    m_ui->rented->setVisible(!m_start.isOwned() && isNew());
    m_ui->compare->setVisible(isNew());
    setUpHardware();
    setUpRent();
    m_ownership = addFigureRows(m_ui->ownedForm, figureSpecs<Ownership>(), m_hardware.at("network_burst_gbps"));
    showFigures(m_ownership, m_start.ownership);
    MachineDialog::numberEdited();
    adjustSize();
}

MachineDialog::~MachineDialog() = default;

void MachineDialog::setUpHardware() {
    const Catalog& catalog = document().catalog();
    Choices types{{"", tr("Choose a type…")}};
    for (const Instance& instance : catalog.instances)
        types.push_back({instance.name, toQt(instance.name + "   " + chipName(instance))});
    m_ui->like->showChoices(std::move(types), "");
    m_hardware = addFigureRows(m_ui->hardwareForm, figureSpecs<Instance>(), m_ui->gpu);
    showHardware(m_start);
    connect(m_ui->like, &ChoiceBox::chosen, this, [this, &catalog](const std::string& name) {
        if (const Instance* model = catalog.instance(name))
            showHardware(machineLike(*model));
    });
    connect(m_ui->gpu, &ChoiceBox::chosen, this, [this](const std::string& id) {
        NumberBox* count = m_hardware.at("gpu_count");
        count->showValue(id.empty() ? std::nullopt : std::optional(count->value().value_or(1)));
    });
}

void MachineDialog::showHardware(const OwnMachine& machine) {
    const Catalog& catalog = document().catalog();
    Choices gpus = chipChoices(catalog.gpus);
    gpus.insert(gpus.begin(), {"", tr("None")});
    m_ui->cpu->showChoices(chipChoices(catalog.cpus), machine.cpu);
    m_ui->gpu->showChoices(std::move(gpus), machine.gpu);
    showFigures(m_hardware, machine.figures);
}

void MachineDialog::setUpRent() {
    for (const Provider& provider : document().catalog().providers) {
        if (provider.id != ownProvider)
            m_ui->cloud->addItem(toQt(provider.name));
    }
    if (const Provider* provider = document().catalog().provider(m_start.provider))
        m_ui->cloud->setCurrentIndex(std::max(0, m_ui->cloud->findText(toQt(provider->name))));
    holdMoney(m_ui->rent, tr("/h"), {limits::minPrice.value, limits::maxPrice.value});
    m_ui->rent->setEmptyText(tr("%1/h").arg(toQt(currency().code)));
    connect(m_ui->cloud, &QComboBox::currentTextChanged, this, &MachineDialog::showRegions);
    showRegions();
}

std::string MachineDialog::typedProvider() const {
    const std::string name = m_ui->cloud->currentText().simplified().toStdString();
    const Provider* known = entryWith(document().catalog().providers, &Provider::name, name);
    return known ? known->id : name;
}

void MachineDialog::showRegions() {
    const Provider* provider = document().catalog().provider(typedProvider());
    m_ui->region->clear();
    for (const std::string& region : provider ? provider->regions : std::vector{std::string(unnamedRegion)})
        m_ui->region->addItem(toQt(region));
    m_ui->region->setCurrentIndex(std::max(0, m_ui->region->findText(toQt(document().scenario().market.region))));
}

void MachineDialog::numberEdited() {
    try {
        const DollarsPerHour cost = hourlyCost(fromFigures<Ownership>(figuresIn(m_ownership)));
        m_ui->cost->setText(
            tr("%1, or %2").arg(toQt(formatHourly(cost, currency())), toQt(formatMonthly(cost, currency()))));
    } catch (const InputError&) {
        m_ui->cost->setText(tr("Follows from the figures below"));
    }
}

void MachineDialog::change(CatalogChanges& changes) const {
    OwnMachine machine{.name = isNew() ? m_ui->name->text().simplified().toStdString() : m_start.name,
                       .provider = isNew() && !m_start.isOwned() ? typedProvider() : m_start.provider,
                       .family = m_start.family,
                       .cpu = m_ui->cpu->currentId(),
                       .gpu = m_ui->gpu->currentId(),
                       .figures = figuresIn(m_hardware),
                       .ownership = figuresIn(m_ownership),
                       .date = today()};
    if (machine.name.empty())
        throw InputError(tr("Give it a name.").toStdString());
    if (isNew() && document().catalog().instance(machine.name))
        throw InputError(tr("The catalog already has a machine of that name. Choose another.").toStdString());
    putMachine(changes, machine, document().baseCatalog());
    if (!isNew() || machine.isOwned())
        return;
    const std::optional<double> rent = numberIn(m_ui->rent);
    if (!rent)
        throw InputError(tr("Give its price per hour.").toStdString());
    changes.prices[{machine.name, m_ui->region->currentText().simplified().toStdString()}] = {{*rent}, machine.date};
}

void MachineDialog::accept() {
    CatalogDialog::accept();
    if (result() != Accepted || !isNew() || !m_start.isOwned() || !m_ui->compare->isChecked())
        return;
    document().edit(tr("Change Cloud"), [this](Scenario& scenario) {
        Market market = scenario.market;
        market.provider = anyChoice;
        if (!market.regions.empty())
            market.regions.emplace_back(ownRegion);
        setMarket(scenario, std::move(market), document().catalog());
        scenario.search.instance = anyChoice;
        const bool hasGpu = !m_ui->gpu->currentId().empty();
        setInstance(scenario, hasGpu ? Side::Gpu : Side::Cpu, std::string(anyChoice), document().catalog());
        if (hasGpu)
            scenario.preprocessing.placement = Placement::Cheapest; // It may have no preprocessing servers beside it.
    });
}

} // namespace inferplan

#include "app/catalog/pricedialogs.h"

#include "app/widgets/qttext.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/catalogedits.h"
#include "present/format.h"
#include "ui_discountdialog.h"
#include "ui_pricedialog.h"

namespace inferplan {
namespace {

constexpr Pricing everyPricing[] = {Pricing::OnDemand, Pricing::Spot, Pricing::OneYear, Pricing::ThreeYears};

} // namespace

PriceDialog::PriceDialog(Document& document, std::string instance, const std::string& region, QWidget* parent)
    : CatalogDialog(document, parent), m_ui(std::make_unique<Ui::PriceDialog>()), m_instance(std::move(instance)) {
    m_ui->setupUi(this);
    m_ui->type->setText(toQt(m_instance));
    const Catalog& catalog = document.catalog();
    Choices regions;
    for (const std::string& id : catalog.provider(catalog.instance(m_instance)->provider)->regions)
        regions.push_back({id, toQt(id)});
    m_ui->region->showChoices(regions, region.empty() ? regions.front().id : region);
    for (const Pricing pricing : everyPricing)
        holdMoney(&boxOf(pricing), tr("/h"), {limits::minPrice.value, limits::maxPrice.value});
    connect(m_ui->region, &ChoiceBox::chosen, this, &PriceDialog::showRegion);
    showRegion();
    m_ui->onDemand->setFocus();
}

PriceDialog::~PriceDialog() = default;

NumberBox& PriceDialog::boxOf(Pricing pricing) const {
    return *std::array{m_ui->onDemand, m_ui->spot, m_ui->oneYear, m_ui->threeYears}.at(
        static_cast<std::size_t>(pricing));
}

void PriceDialog::showRegion() {
    const std::string region = m_ui->region->currentId();
    const auto& prices = document().changes().prices;
    CatalogChanges without = document().changes();
    resetPrices(without, m_instance, region);
    const Catalog fallback = applyChanges(document().baseCatalog(), without);
    const RegionPrice* listing = fallback.instance(m_instance)->priceIn(region);
    for (const Pricing pricing : everyPricing) {
        const auto usual = listing ? listing->under(pricing) : std::nullopt;
        const auto own = prices.find({m_instance, region, pricing});
        boxOf(pricing).setEmptyText(usual ? tr("the catalog’s %1").arg(toQt(formatHourly(*usual, currency())))
                                          : tr("not sold"));
        showNumber(&boxOf(pricing), own == prices.end() ? std::nullopt : std::optional(own->second.perHour.value));
    }
}

void PriceDialog::change(CatalogChanges& changes) const {
    for (const Pricing pricing : everyPricing) {
        const PriceKey key{m_instance, m_ui->region->currentId(), pricing};
        const std::optional<double> typed = numberIn(&boxOf(pricing));
        const auto old = changes.prices.find(key);
        if (!typed)
            changes.prices.erase(key);
        else if (old == changes.prices.end() || withoutRoundingNoise(old->second.perHour.value) != *typed)
            changes.prices[key] = {{*typed}, today()};
    }
}

DiscountDialog::DiscountDialog(Document& document, QWidget* parent)
    : CatalogDialog(document, parent), m_ui(std::make_unique<Ui::DiscountDialog>()) {
    m_ui->setupUi(this);
    Choices clouds;
    for (const Provider& provider : document.catalog().providers) {
        if (provider.id != ownProvider)
            clouds.push_back({provider.id, toQt(provider.name)});
    }
    const Choice* current = entryWith(clouds, &Choice::id, document.scenario().market.provider);
    m_ui->cloud->showChoices(clouds, (current ? *current : clouds.front()).id);
    holdNumber(m_ui->percent, {0, limits::maxDiscountPercent});
    connect(m_ui->cloud, &ChoiceBox::chosen, this, &DiscountDialog::showCloud);
    showCloud();
    m_ui->percent->setFocus();
}

DiscountDialog::~DiscountDialog() = default;

void DiscountDialog::showCloud() {
    const Discount* discount = entryWith(document().changes().discounts, &Discount::provider, m_ui->cloud->currentId());
    m_ui->percent->showValue(discount ? std::optional(discount->percent) : std::nullopt);
    m_ui->includesSpot->setChecked(discount != nullptr && discount->includesSpot);
}

void DiscountDialog::change(CatalogChanges& changes) const {
    setDiscount(changes,
                {m_ui->cloud->currentId(), m_ui->percent->value().value_or(0), m_ui->includesSpot->isChecked()});
}

} // namespace inferplan

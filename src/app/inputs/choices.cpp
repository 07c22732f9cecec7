#include "app/inputs/choices.h"

#include "core/estimation/calibration.h"
#include "io/builtin/builtin.h"

#include <algorithm>

namespace inferplan {
namespace {

/// Keeps the lowest price of a type that several regions sell.
void keepCheapestOfEachType(std::vector<Offer>& offers) {
    std::ranges::sort(offers, {}, [](const Offer& offer) { return std::tie(offer.instance, offer.price); });
    offers.erase(std::ranges::unique(offers, {}, &Offer::instance).begin(), offers.end());
}

/// Names the family's GPU, so that a search for that finds the family too.
QString familyDetail(const std::vector<Offer>& offers, const Instance& member) {
    const bool isAlike = std::ranges::all_of(offers, [&member](const Offer& other) {
        return other.instance->family != member.family || other.instance->gpu == member.gpu;
    });
    return member.gpu && isAlike ? "   " + toQt(member.gpu->name) : QString();
}

Choices listTypes(std::vector<Offer> offers, const Currency& currency) {
    keepCheapestOfEachType(offers);
    std::ranges::stable_sort(offers, {}, [](const Offer& offer) {
        return std::tie(offer.instance->provider, offer.instance->family, offer.price);
    });
    Choices choices{{std::string(anyChoice), MarketChoices::tr("Automatic")}};
    std::string family;
    for (const Offer& offer : offers) {
        const Instance& instance = *offer.instance;
        const auto isKin = [&](const Offer& other) { return other.instance->family == instance.family; };
        if (std::exchange(family, instance.family) != family && std::ranges::count_if(offers, isKin) > 1)
            choices.push_back({family, MarketChoices::tr("Any %1").arg(toQt(family)) + familyDetail(offers, instance)});
        choices.push_back(
            {instance.name, MarketChoices::tr("%1   %2, %3 vCPU, %4")
                                .arg(toQt(instance.name), toQt(chipName(instance)), QString::number(instance.vcpus),
                                     toQt(formatHourly(offer.price, currency)))});
    }
    return choices;
}

} // namespace

Choices MarketChoices::providers(const Market& market) const {
    Choices choices;
    if (!market.regions.empty())
        choices.push_back({severalRegions, tr("By region")});
    for (const Provider& provider : m_document.catalog().providers)
        choices.push_back({provider.id, toQt(provider.name)});
    choices.push_back({std::string(anyChoice),
                       m_document.catalog().provider(ownProvider) ? tr("All clouds and own") : tr("All clouds")});
    return choices;
}

Choices MarketChoices::regions(const Market& market) const {
    Choices choices;
    if (!market.regions.empty()) {
        choices.push_back(
            {market.region,
             tr("%1 regions   %2").arg(QString::number(market.regions.size()), toQt(joined(market.regions, ", ")))});
    } else if (const Provider* provider = m_document.catalog().provider(market.provider)) {
        for (const std::string& region : provider->regions)
            choices.push_back({region, toQt(region)});
    } else {
        choices.push_back({market.region, tr("Each one’s default")});
    }
    choices.push_back({severalRegions, tr("Several regions…")});
    return choices;
}

const Choices& MarketChoices::types(const Market& market, Side side) {
    const bool otherCatalog = std::exchange(m_listedCatalog, &m_document.catalog()) != &m_document.catalog();
    const Currency& currency = m_document.scenario().currency;
    const bool otherCurrency = std::exchange(m_listedCurrency, currency) != currency;
    if (std::exchange(m_listedMarket, market) != market || otherCatalog || otherCurrency)
        m_types = {listTypes(offersIn(m_document.catalog(), market, Side::Cpu), currency),
                   listTypes(offersIn(m_document.catalog(), market, Side::Gpu), currency)};
    return m_types.at(static_cast<std::size_t>(side));
}

Choices MarketChoices::precisions(const Scenario& scenario, Side side) const {
    Choices choices{{"", tr("Automatic")}};
    for (const Precision precision :
         precisionsOf(offersIn(m_document.catalog(), scenario.market, side, scenario.side(side).instance))) {
        if (!scenario.model.classical || precision == Precision::Fp32 || precision == scenario.side(side).precision)
            choices.push_back(choiceOf(precision));
    }
    return choices;
}

Choices MarketChoices::runtimes(Side side, const Scenario& scenario, Runtime byDefault) {
    Choices choices{{"", tr("%1 (default)").arg(toQt(displayName(byDefault)))}};
    for (const RuntimeConstants& constants : builtinCalibration().runtimes) {
        const bool suitsModel = !scenario.model.classical || constants.runtime == Runtime::OnnxRuntime ||
                                constants.runtime == scenario.side(side).runtime;
        if (suitsModel && constants.isOnGpu() == (side == Side::Gpu))
            choices.push_back(choiceOf(constants.runtime));
    }
    return choices;
}

} // namespace inferplan

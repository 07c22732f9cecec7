#include "app/inputs/choices.h"

#include "core/estimation/calibration.h"
#include "io/builtin/builtin.h"

#include <algorithm>

namespace inferplan {
namespace {

Choices listTypes(std::vector<Offer> offers) {
    std::ranges::stable_sort(offers, {}, [](const Offer& offer) {
        return std::tie(offer.instance->provider, offer.instance->family, offer.price);
    });
    Choices choices{{std::string(anyChoice), MarketChoices::tr("Automatic")}};
    std::string family;
    for (const Offer& offer : offers) {
        const Instance& instance = *offer.instance;
        const auto isKin = [&](const Offer& other) { return other.instance->family == instance.family; };
        if (std::exchange(family, instance.family) != family && std::ranges::count_if(offers, isKin) > 1)
            choices.push_back({family, MarketChoices::tr("Any %1").arg(toQt(family))});
        choices.push_back({instance.name, MarketChoices::tr("%1   %2, %3 vCPU, %4")
                                              .arg(toQt(instance.name), toQt(chipName(instance)),
                                                   QString::number(instance.vcpus), toQt(formatHourly(offer.price)))});
    }
    return choices;
}

} // namespace

Choices MarketChoices::providers() const {
    Choices choices;
    for (const Provider& provider : m_document.catalog().providers)
        choices.push_back({provider.id, toQt(provider.name)});
    choices.push_back({std::string(anyChoice),
                       m_document.catalog().provider(ownProvider) ? tr("All clouds and own") : tr("All clouds")});
    return choices;
}

Choices MarketChoices::regions(const Market& market) const {
    const Provider* provider = m_document.catalog().provider(market.provider);
    if (!provider)
        return {{market.region, tr("Each one’s default")}};
    Choices choices;
    for (const std::string& region : provider->regions)
        choices.push_back({region, toQt(region)});
    return choices;
}

const Choices& MarketChoices::types(const Market& market, Side side) {
    const bool otherCatalog = std::exchange(m_listedCatalog, &m_document.catalog()) != &m_document.catalog();
    if (std::exchange(m_listedMarket, market) != market || otherCatalog)
        m_types = {listTypes(offersIn(m_document.catalog(), market, Side::Cpu)),
                   listTypes(offersIn(m_document.catalog(), market, Side::Gpu))};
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

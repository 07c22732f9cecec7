#include "present/prices/marketwarnings.h"

#include "core/planning/findings.h"
#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"

#include "core/planning/regions.h"
#include <algorithm>

namespace inferplan {
namespace {

bool cloudHasPricing(std::string_view provider, Pricing pricing, const Catalog& catalog) {
    return std::ranges::any_of(catalog.instances, [&](const Instance& type) {
        return type.provider == provider && std::ranges::any_of(type.prices, [pricing](const RegionPrice& listing) {
                   return listing.under(pricing).has_value();
               });
    });
}

/// Returns the types that are sold on demand but not under the market's pricing. A whole family is named as one.
std::vector<std::string> unpricedTypes(const Market& market, const Catalog& catalog) {
    std::vector<std::string> names;
    for (const Side side : {Side::Cpu, Side::Gpu}) {
        const std::vector<Offer> priced = offersIn(catalog, market, side);
        for (const Offer& offer :
             offersIn(catalog, {market.provider, market.region, Pricing::OnDemand, market.regions}, side)) {
            const Instance& type = *offer.instance;
            if (offer.listing->under(market.pricing) || !cloudHasPricing(type.provider, market.pricing, catalog))
                continue;
            const auto isKin = [&type](const Offer& other) { return other.instance->family == type.family; };
            const std::string& name = std::ranges::any_of(priced, isKin) ? type.name : type.family;
            if (std::ranges::find(names, name) == names.end())
                names.push_back(name);
        }
    }
    return names;
}

void addUnpricedWarnings(std::vector<Warning>& warnings, const Market& market, bool hasFleet, const Catalog& catalog) {
    constexpr std::size_t maxNamed = 8;
    const std::string fix = phrase("Plan on demand to see them, or add your own prices to the catalog.");
    if (std::string text = cloudsWithoutPricing(market, catalog); !text.empty())
        warnings.push_back(
            {"unpriced-cloud", hasFleet ? Severity::Caution : Severity::Problem, {}, std::move(text), fix});
    std::vector<std::string> names = unpricedTypes(market, catalog);
    if (names.empty())
        return;
    if (const std::size_t count = names.size(); count > maxNamed) {
        names.resize(maxNamed);
        names.push_back(phrase("{} more", count - maxNamed));
    }
    warnings.push_back({"unpriced-types",
                        Severity::Hint,
                        {},
                        phrase("Some types are left out, since they have no {} price here: {}.",
                               displayName(market.pricing), listed(std::move(names))),
                        fix});
}

Warning unavailableWarning(const Option& option) {
    const Instance& type = option.servers().instance();
    const bool isRetired = type.availability == Availability::Retired;
    return {"unavailable-type", Severity::Problem, option.side,
            isRetired ? phrase("{} is retired and can no longer be rented.", type.name)
                      : phrase("{} is sold only as spot, so it cannot be rented at this price.", type.name),
            isRetired ? phrase("Choose another type.") : phrase("Choose spot pricing, or another type.")};
}

/// The built-in commitment prices of AWS are those of Reserved Instances that are paid in full at the start.
Dollars poolPaidUpFront(const Pool& tier, Pricing pricing) {
    const OwnOrigin* own = tier.offer.listing->ownUnder(pricing);
    const bool isCommitment = pricing == Pricing::OneYear || pricing == Pricing::ThreeYears;
    if (!isCommitment || tier.instance().provider != "aws" || (own && !own->isOnlyDiscounted))
        return {};
    return tier.offer.price * billingMonth * (pricing == Pricing::OneYear ? 12 : 36) * tier.count;
}

} // namespace

Dollars paidUpFront(const Option& option, Pricing pricing) {
    Dollars sum;
    for (const Pool& pool : option.pools)
        sum += poolPaidUpFront(pool, pricing);
    return sum;
}

std::string cloudsWithoutPricing(const Market& market, const Catalog& catalog) {
    std::vector<std::string> clouds;
    for (const Provider& provider : catalog.providers) {
        if (coversCloud(market, provider) && cloudHasPricing(provider.id, Pricing::OnDemand, catalog) &&
            !cloudHasPricing(provider.id, market.pricing, catalog))
            clouds.push_back(provider.name);
    }
    return clouds.empty() ? ""
                          : phrase("The catalog has on-demand prices for {}, but no {} prices.",
                                   listed(std::move(clouds)), displayName(market.pricing));
}

std::vector<Warning> marketWarnings(const Scenario& scenario, const Comparison& comparison, const Catalog& catalog) {
    const Market& market = scenario.market;
    std::vector<Warning> warnings;
    for (const Side side : {Side::Cpu, Side::Gpu}) {
        if (const auto& plan = comparison.side(side);
            plan && !plan->option.servers().instance().isAvailable(market.pricing))
            warnings.push_back(unavailableWarning(plan->option));
    }
    if (comparison.recommended) {
        const Option& option = leadingPlan(comparison)->option;
        if (const Dollars sum = paidUpFront(option, market.pricing); sum > Dollars{}) {
            warnings.push_back({"paid-up-front", Severity::Caution, option.side,
                                phrase("This price holds only if the whole commitment is paid up front: {}.",
                                       formatMoney(sum, scenario.currency)),
                                phrase("Paying monthly costs more; set your own prices to plan for that.")});
        }
    }
    if (market.pricing != Pricing::OnDemand)
        addUnpricedWarnings(warnings, market, comparison.cpu || comparison.gpu, catalog);
    return warnings;
}

} // namespace inferplan

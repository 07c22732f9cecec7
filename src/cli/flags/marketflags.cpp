#include "cli/flags/marketflags.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "present/format.h"

#include "core/planning/regions.h"
#include "core/scenario/currencyedits.h"
#include "core/units/currencysign.h"
#include "fields/scenariofields.h"
#include <algorithm>
#include <tuple>

namespace inferplan {
namespace {

std::string providerNamed(std::string_view name, const Catalog& catalog) {
    std::vector<std::string_view> ids(catalog.providers.size());
    std::ranges::transform(catalog.providers, ids.begin(), &Provider::id);
    ids.push_back(anyChoice);
    return std::string(ids[indexIn("--provider", name, ids)]);
}

/// Returns a region and its cloud. It looks in one provider, or in all of them when `only` is null.
std::pair<std::string, std::string> regionNamed(const std::string& flag, std::string_view name, const Provider* only,
                                                const Catalog& catalog) {
    std::vector<std::string_view> regions;
    std::vector<const Provider*> owners;
    for (const Provider& provider : catalog.providers) {
        if (only && only != &provider)
            continue;
        regions.insert(regions.end(), provider.regions.begin(), provider.regions.end());
        owners.resize(regions.size(), &provider);
    }
    const std::size_t index = indexIn(only ? phrase("{} on {}", flag, only->name) : flag, name, regions);
    return {std::string(regions[index]), owners[index]->id};
}

} // namespace

std::vector<Flag> currencyFlags(const std::string& group) {
    return {{"--currency", "CODE", phrase("The currency of the amounts that you read and type, such as EUR"), group},
            {"--exchange-rate", "N", phrase("What one US dollar is in that currency, such as 0.92"), group}};
}

Currency currencyFrom(const Arguments& arguments, const Currency& current) {
    const std::string typed = arguments.text("--currency").value_or(current.code);
    const std::optional<std::string> code = currencyCodeIn(typed);
    if (!code)
        throw InputError(phrase("--currency needs three letters, such as EUR, not \"{}\".", typed));
    const FieldRange& range = scenarioField("currency.per_dollar").range;
    const std::optional<double> rate = arguments.number("--exchange-rate", range.min, range.max);
    if (isDollar({*code})) {
        if (rate.value_or(1) != 1)
            throw InputError(phrase("--exchange-rate needs a --currency other than USD."));
        return {};
    }
    if (!rate && *code != current.code)
        throw InputError(phrase("--currency {0} needs --exchange-rate: what one US dollar is in {0}.", *code));
    return {*code, rate.value_or(current.perDollar)};
}

std::vector<Flag> marketFlags() {
    const std::string group = phrase("Machines");
    std::vector<Flag> flags = currencyFlags(group);
    flags.insert(flags.begin(), {{"--provider", "aws|gcp|azure|own|any",
                                  phrase("The cloud; any means each in its default region"), group},
                                 {"--region", "NAME", phrase("The region whose prices apply"), group},
                                 {"--regions", "NAME,NAME", phrase("Cover all of these regions, of any clouds"), group},
                                 {"--pricing", choicesOf<Pricing>(), phrase("How the machines are paid for"), group}});
    return flags;
}

Market marketFrom(const Arguments& arguments, Market market, const Catalog& catalog) {
    arguments.refuseBoth("--region", "--regions");
    market.pricing = arguments.choice<Pricing>("--pricing").value_or(market.pricing);
    const std::string flag = arguments.has("--regions") ? "--regions" : "--region";
    const std::vector<std::string> regions = arguments.list(flag);
    if (arguments.has("--provider") || !regions.empty())
        market.regions.clear();
    const Provider* named = nullptr;
    if (const auto name = arguments.text("--provider")) {
        market.provider = providerNamed(*name, catalog);
        named = catalog.provider(market.provider);
        if (!named && arguments.has("--region") && regions.size() == 1)
            throw InputError(phrase("--provider any takes each cloud's default region, so leave out --region."));
        if (named != nullptr && std::ranges::find(named->regions, market.region) == named->regions.end())
            market.region = named->regions.at(0);
    }
    if (regions.size() == 1) {
        std::tie(market.region, market.provider) = regionNamed(flag, regions.front(), named, catalog);
        return market;
    }
    for (const std::string& name : regions)
        market.regions.push_back(regionNamed(flag, name, named, catalog).first);
    return regions.empty() ? market : settledMarket(market, catalog);
}

std::vector<const Instance*> instancesNamed(std::string_view name, const Catalog& catalog) {
    if (const Instance* instance = catalog.instance(name))
        return {instance};
    std::vector<const Instance*> family;
    std::vector<std::string> known;
    std::vector<std::string> withThatGpu;
    for (const Instance& instance : catalog.instances) {
        if (equalsIgnoringCase(instance.family, name))
            family.push_back(&instance);
        if (instance.gpu && equalsIgnoringCase(instance.gpu->id, name) &&
            std::ranges::find(withThatGpu, instance.family) == withThatGpu.end())
            withThatGpu.push_back(instance.family);
        known.insert(known.end(), {instance.name, instance.family});
    }
    if (!family.empty())
        return family;
    if (!withThatGpu.empty())
        throw InputError(phrase("\"{}\" is a GPU, not an instance type. It comes in {}.", name, listed(withThatGpu)));
    throw InputError(phrase("No instance type or family is named \"{}\".{} inferplan-cli catalog lists them.", name,
                            suggestionFor(name, known)));
}

} // namespace inferplan

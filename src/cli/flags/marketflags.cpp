#include "cli/flags/marketflags.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "present/format.h"

#include <algorithm>

namespace inferplan {
namespace {

std::string providerNamed(std::string_view name, const Catalog& catalog) {
    std::vector<std::string_view> ids(catalog.providers.size());
    std::ranges::transform(catalog.providers, ids.begin(), &Provider::id);
    ids.push_back(anyChoice);
    return std::string(ids[indexIn("--provider", name, ids)]);
}

/// Looks in one provider, or in all of them when `only` is null.
void moveToRegion(Market& market, std::string_view name, const Provider* only, const Catalog& catalog) {
    std::vector<std::string_view> regions;
    std::vector<const Provider*> owners;
    for (const Provider& provider : catalog.providers) {
        if (only && only != &provider)
            continue;
        regions.insert(regions.end(), provider.regions.begin(), provider.regions.end());
        owners.resize(regions.size(), &provider);
    }
    const std::size_t index = indexIn(only ? phrase("--region on {}", only->name) : "--region", name, regions);
    market.provider = owners[index]->id;
    market.region = regions[index];
}

} // namespace

std::vector<Flag> marketFlags() {
    const std::string group = phrase("Machines");
    return {
        {"--provider", "aws|gcp|azure|own|any", phrase("The cloud; any means each in its default region"), group},
        {"--region", "NAME", phrase("The region whose prices apply"), group},
        {"--pricing", choicesOf<Pricing>(), phrase("How the machines are paid for"), group},
    };
}

Market marketFrom(const Arguments& arguments, Market market, const Catalog& catalog) {
    market.pricing = arguments.choice<Pricing>("--pricing").value_or(market.pricing);
    const Provider* named = nullptr;
    if (const auto name = arguments.text("--provider")) {
        market.provider = providerNamed(*name, catalog);
        named = catalog.provider(market.provider);
        if (!named && arguments.has("--region"))
            throw InputError(phrase("--provider any takes each cloud's default region, so leave out --region."));
        if (named != nullptr && std::ranges::find(named->regions, market.region) == named->regions.end())
            market.region = named->regions.at(0);
    }
    if (const auto region = arguments.text("--region"))
        moveToRegion(market, *region, named, catalog);
    return market;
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

#include "core/planning/regions.h"

#include <algorithm>

namespace inferplan {
namespace {

const std::string* regionAmong(const std::vector<std::string>& regions, std::string_view wanted) {
    const auto found =
        std::ranges::find_if(regions, [wanted](const std::string& name) { return equalsIgnoringCase(name, wanted); });
    return found == regions.end() ? nullptr : &*found;
}

void settleRegionSet(Market& market, const Catalog& catalog) {
    std::vector<std::string> known = allRegions(catalog);
    std::erase_if(known, [&market](const std::string& name) { return regionAmong(market.regions, name) == nullptr; });
    market.provider = anyChoice;
    market.regions = std::move(known);
    const auto isCovered = [&market](const Provider& cloud) { return coversCloud(market, cloud); };
    if (market.regions.size() == 1 && std::ranges::count_if(catalog.providers, isCovered) == 1)
        market = {std::ranges::find_if(catalog.providers, isCovered)->id, market.regions.front(), market.pricing};
}

} // namespace

bool coversRegion(const Market& market, const Provider& cloud, std::string_view region) {
    if (!market.regions.empty())
        return regionAmong(market.regions, region) != nullptr;
    if (market.provider == anyChoice)
        return !cloud.regions.empty() && equalsIgnoringCase(cloud.regions.front(), region);
    return equalsIgnoringCase(cloud.id, market.provider) && equalsIgnoringCase(market.region, region);
}

bool coversCloud(const Market& market, const Provider& cloud) {
    if (market.regions.empty())
        return market.provider == anyChoice || equalsIgnoringCase(cloud.id, market.provider);
    return std::ranges::any_of(cloud.regions,
                               [&](const std::string& region) { return coversRegion(market, cloud, region); });
}

std::vector<std::string> allRegions(const Catalog& catalog) {
    std::vector<std::string> regions;
    for (const Provider& cloud : catalog.providers) {
        for (const std::string& region : cloud.regions) {
            if (regionAmong(regions, region) == nullptr)
                regions.push_back(region);
        }
    }
    return regions;
}

Market settledMarket(Market market, const Catalog& catalog) {
    if (!market.regions.empty())
        settleRegionSet(market, catalog);
    const Provider* provider = catalog.provider(market.provider);
    if (provider != nullptr && !provider->regions.empty()) {
        const std::string* region = regionAmong(provider->regions, market.region);
        market.provider = provider->id;
        market.region = region == nullptr ? provider->regions.front() : *region;
    }
    return market;
}

} // namespace inferplan

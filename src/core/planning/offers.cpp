#include "core/planning/offers.h"

#include "core/hardware/peaks.h"

#include "core/planning/regions.h"
#include <algorithm>

namespace inferplan {

Side sideOf(const Instance& instance) {
    return instance.gpu ? Side::Gpu : Side::Cpu;
}

std::vector<Offer> offersIn(const Catalog& catalog, const Market& market, Side side, std::string_view instance) {
    std::vector<Offer> offers;
    for (const Instance& type : catalog.instances) {
        const bool named = instance == anyChoice || equalsIgnoringCase(type.name, instance) ||
                           equalsIgnoringCase(type.family, instance);
        if (sideOf(type) != side || !named)
            continue;
        const Provider* cloud = catalog.provider(type.provider);
        for (const RegionPrice& listing : type.prices) {
            const auto price = listing.under(market.pricing);
            if (price && cloud != nullptr && coversRegion(market, *cloud, listing.region))
                offers.push_back({&type, &listing, *price});
        }
    }
    // A type that cannot be rented is planned only for someone who asks for it, and who may still have some.
    const auto isUnavailable = [&market](const Offer& offer) { return !offer.instance->isAvailable(market.pricing); };
    if (instance == anyChoice || !std::ranges::all_of(offers, isUnavailable))
        std::erase_if(offers, isUnavailable);
    return offers;
}

std::vector<Precision> precisionsOf(const std::vector<Offer>& offers) {
    std::vector<Precision> precisions;
    for (const Precision precision : allPrecisions) {
        if (std::ranges::any_of(offers, [=](const Offer& offer) { return canRun(*offer.instance, precision); }))
            precisions.push_back(precision);
    }
    return precisions;
}

} // namespace inferplan

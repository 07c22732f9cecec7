#include "core/hardware/catalog.h"

#include <algorithm>

namespace inferplan {
namespace {

template <class Chip>
const Chip* findChip(const std::vector<std::shared_ptr<const Chip>>& chips, std::string_view id) {
    const auto found = std::ranges::find_if(chips, [&](const auto& chip) { return equalsIgnoringCase(chip->id, id); });
    return found == chips.end() ? nullptr : found->get();
}

} // namespace

const OwnOrigin* RegionPrice::ownUnder(Pricing pricing) const {
    const auto found = std::ranges::find(own, pricing, &OwnOrigin::pricing);
    return found == own.end() ? nullptr : &*found;
}

const std::string& RegionPrice::dateUnder(Pricing pricing) const {
    const OwnOrigin* origin = ownUnder(pricing);
    return origin ? origin->date : date;
}

const RegionPrice* Instance::priceIn(std::string_view region) const {
    return entryWith(prices, &RegionPrice::region, region);
}

const Provider* Catalog::provider(std::string_view id) const {
    return entryWith(providers, &Provider::id, id);
}

const Cpu* Catalog::cpu(std::string_view id) const {
    return findChip(cpus, id);
}

const Gpu* Catalog::gpu(std::string_view id) const {
    return findChip(gpus, id);
}

const Instance* Catalog::instance(std::string_view name) const {
    return entryWith(instances, &Instance::name, name);
}

} // namespace inferplan

#include "io/catalog/applychanges.h"

#include "core/scenario/scenario.h"
#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "i18n/suggestion.h"
#include "io/catalog/figures.h"

#include <QDate>

#include <algorithm>

namespace inferplan {
namespace {

template <class Chip>
using Chips = std::vector<std::shared_ptr<const Chip>>;

/// Puts the entry's name before any fault that `action` finds in it.
template <class Action>
void forEntry(std::string_view name, Action action) {
    try {
        action();
    } catch (const InputError& error) {
        throw InputError(phrase("{}: {}", inQuotes(name), error.what()));
    }
}

void requireName(std::string_view name) {
    if (!isUsableName(name)) {
        throw InputError(phrase("{} cannot be a name. Use 1 to {} characters on one line, other than \"any\".",
                                inQuotes(name), limits::maxEntryNameBytes));
    }
}

void requireDate(std::string_view date) {
    if (!isIsoDate(date))
        throw InputError(phrase("Write the date as year-month-day, such as 2026-05-12, not {}.", inQuotes(date)));
}

void requireAtMost(std::size_t count, std::size_t max, const std::string& what) {
    if (count > max)
        throw InputError(phrase("There are {} {}, and the limit is {}. Remove some.", count, what, max));
}

template <class Entry>
void requireDistinct(const std::vector<Entry>& entries, std::string Entry::* key) {
    for (const Entry& entry : entries) {
        if (entryWith(entries, key, entry.*key) != &entry)
            throw InputError(phrase("{} is listed twice. Remove one.", inQuotes(entry.*key)));
    }
}

template <class Chip>
std::shared_ptr<const Chip> chipWithId(const Chips<Chip>& chips, std::string_view id, std::string_view kind) {
    std::vector<std::string> ids;
    for (const auto& chip : chips) {
        if (equalsIgnoringCase(chip->id, id))
            return chip;
        ids.push_back(chip->id);
    }
    throw InputError(phrase("The catalog has no {} {}. {}", kind, inQuotes(id), suggestion(id, ids)));
}

template <class Chip>
void addChips(Chips<Chip>& chips, const std::vector<OwnChip>& own, std::string_view kind) {
    requireAtMost(own.size(), limits::maxOwnChips, phrase("{}s of your own", kind));
    requireDistinct(own, &OwnChip::id);
    const Chips<Chip> builtin = chips;
    for (const OwnChip& entry : own) {
        requireName(entry.id);
        forEntry(entry.id, [&] {
            requireName(entry.name);
            const auto like = chipWithId(builtin, entry.like, kind);
            Chip chip = withFigures(*like, entry.figures);
            if constexpr (std::is_same_v<Chip, Gpu>) {
                if (chip.bandwidth != like->bandwidth)
                    chip.memoryBus.reset();
            }
            chip.id = entry.id;
            chip.name = entry.name;
            chip.provenance = {.sources = {phrase("Your own figures; the rest as for {}", like->name)}, .own = true};
            std::erase_if(chips, [&](const auto& other) { return equalsIgnoringCase(other->id, entry.id); });
            chips.push_back(std::make_shared<const Chip>(std::move(chip)));
        });
    }
}

Provider& providerFor(Catalog& catalog, const std::string& id) {
    if (Provider* known = entryWith(catalog.providers, &Provider::id, id))
        return *known;
    if (equalsIgnoringCase(id, ownProvider))
        return catalog.providers.emplace_back(
            Provider{std::string(ownProvider), phrase("Own servers"), {std::string(ownRegion)}});
    requireName(id);
    return catalog.providers.emplace_back(Provider{id, id});
}

/// The same under every pricing, so that it stands beside a cloud's commitments too.
RegionPrice ownedPrice(const OwnMachine& machine) {
    const auto server = fromFigures<Ownership>(machine.ownership);
    const std::string source = phrase("Your own server");
    RegionPrice price{.region = std::string(ownRegion), .date = machine.date};
    price.perHour.fill(hourlyCost(server));
    for (int pricing = 0; pricing < enumCount<Pricing>; ++pricing)
        price.own.push_back({static_cast<Pricing>(pricing), machine.date, source});
    return price;
}

Instance instanceOf(const OwnMachine& machine, const Catalog& catalog) {
    auto instance = fromFigures<Instance>(machine.figures);
    instance.name = machine.name;
    instance.family = machine.family.empty() ? machine.name : machine.family;
    requireName(instance.family);
    requireDate(machine.date);
    if (instance.vcpus < instance.threadsPerCore)
        throw InputError(phrase("It has fewer vCPUs than one core has threads."));
    if (machine.gpu.empty() != (instance.gpuCount == 0))
        throw InputError(phrase("Give both a GPU and the number of GPUs (gpu_count), or neither."));
    if (!machine.isOwned() && !machine.ownership.empty())
        throw InputError(phrase("Only a machine of the provider \"{}\" has a purchase price.", ownProvider));
    instance.cpu = chipWithId(catalog.cpus, machine.cpu, "CPU");
    if (!machine.gpu.empty())
        instance.gpu = chipWithId(catalog.gpus, machine.gpu, "GPU");
    instance.networkBurst = std::max(instance.networkBurst, instance.networkBaseline);
    const std::string source =
        machine.source.empty() ? phrase("Your own figures") : phrase("Your own figures, from {}", machine.source);
    instance.provenance = {.sources = {source}, .own = true};
    if (machine.isOwned()) {
        instance.ownership = fromFigures<Ownership>(machine.ownership);
        instance.prices.push_back(ownedPrice(machine));
    }
    return instance;
}

void addMachine(Catalog& catalog, const OwnMachine& machine) {
    Instance instance = instanceOf(machine, catalog);
    instance.provider = providerFor(catalog, machine.provider).id;
    Instance* builtin = entryWith(catalog.instances, &Instance::name, machine.name);
    if (!builtin) {
        catalog.instances.push_back(std::move(instance));
        return;
    }
    if (builtin->provider == instance.provider) {
        instance.prices = std::move(builtin->prices);
        instance.availability = builtin->availability;
    }
    *builtin = std::move(instance);
}

void setOrigin(RegionPrice& listing, OwnOrigin origin) {
    std::erase_if(listing.own, [&](const OwnOrigin& other) { return other.pricing == origin.pricing; });
    listing.own.push_back(std::move(origin));
}

RegionPrice& listingFor(Instance& instance, Provider& provider, const std::string& region, const std::string& date) {
    if (RegionPrice* listing = entryWith(instance.prices, &RegionPrice::region, region))
        return *listing;
    auto known = std::ranges::find_if(provider.regions, [&](const auto& id) { return equalsIgnoringCase(id, region); });
    if (known == provider.regions.end())
        known = provider.regions.insert(known, region);
    requireAtMost(provider.regions.size(), limits::maxRegions, phrase("regions"));
    return instance.prices.emplace_back(RegionPrice{.region = *known, .date = date});
}

void addPrice(Catalog& catalog, const PriceKey& key, const OwnPrice& price) {
    requireName(key.region);
    requireDate(price.date);
    if (const bool within = price.perHour >= limits::minPrice && price.perHour <= limits::maxPrice; !within) {
        throw InputError(phrase("A price must be from {:f} to {:.0f} dollars an hour, not {:.12g}.",
                                limits::minPrice.value, limits::maxPrice.value, price.perHour.value));
    }
    Instance* instance = entryWith(catalog.instances, &Instance::name, key.instance);
    if (!instance || instance->provider == ownProvider)
        return;
    RegionPrice& listing = listingFor(*instance, providerFor(catalog, instance->provider), key.region, price.date);
    listing.perHour.at(static_cast<std::size_t>(key.pricing)) = price.perHour;
    setOrigin(listing,
              {key.pricing, price.date,
               price.source.empty() ? phrase("Your own price") : phrase("Your own price, from {}", price.source)});
}

void takeDiscount(RegionPrice& listing, Pricing pricing, double percent) {
    std::optional<DollarsPerHour>& price = listing.perHour.at(static_cast<std::size_t>(pricing));
    std::string source = phrase("Your own discount of {:.12g}% off the list price", percent);
    const OwnOrigin* own = listing.ownUnder(pricing);
    for (const std::string& part : own ? std::vector{own->source} : listing.provenance.sources)
        source += "; " + part;
    price = price.value() * (1 - percent / 100);
    setOrigin(listing, {pricing, listing.dateUnder(pricing), std::move(source), own == nullptr});
}

void discountInstance(Instance& instance, const Discount& discount, const CatalogChanges& changes) {
    for (RegionPrice& listing : instance.prices) {
        for (const Pricing pricing : {Pricing::OnDemand, Pricing::Spot, Pricing::OneYear, Pricing::ThreeYears}) {
            const auto own = changes.prices.find({instance.name, listing.region, pricing});
            const bool isList = own == changes.prices.end() || own->second.isList;
            if (listing.under(pricing) && isList && (pricing != Pricing::Spot || discount.includesSpot))
                takeDiscount(listing, pricing, discount.percent);
        }
    }
}

void addDiscount(Catalog& catalog, const Discount& discount, const CatalogChanges& changes) {
    if (const bool within = discount.percent > 0 && discount.percent <= limits::maxDiscountPercent; !within) {
        throw InputError(phrase("A discount must be above 0 and at most {} percent, not {:.12g}.",
                                limits::maxDiscountPercent, discount.percent));
    }
    for (Instance& instance : catalog.instances) {
        if (instance.provider != ownProvider && equalsIgnoringCase(instance.provider, discount.provider))
            discountInstance(instance, discount, changes);
    }
}

} // namespace

Catalog applyChanges(const Catalog& base, const CatalogChanges& changes) {
    requireAtMost(changes.machines.size(), limits::maxOwnMachines, phrase("machines of your own"));
    requireAtMost(changes.prices.size(), limits::maxOwnPrices, phrase("prices of your own"));
    requireAtMost(changes.discounts.size(), limits::maxOwnMachines, phrase("discounts"));
    requireDistinct(changes.machines, &OwnMachine::name);
    requireDistinct(changes.discounts, &Discount::provider);

    Catalog catalog = base;
    addChips(catalog.cpus, changes.cpus, "CPU");
    addChips(catalog.gpus, changes.gpus, "GPU");
    for (const OwnMachine& machine : changes.machines) {
        requireName(machine.name);
        forEntry(machine.name, [&] { addMachine(catalog, machine); });
    }
    for (const auto& entry : changes.prices)
        forEntry(entry.first.instance, [&] { addPrice(catalog, entry.first, entry.second); });
    for (const Discount& discount : changes.discounts)
        forEntry(discount.provider, [&] { addDiscount(catalog, discount, changes); });
    for (Provider& provider : catalog.providers) {
        if (provider.regions.empty())
            provider.regions.emplace_back(unnamedRegion);
    }
    return catalog;
}

bool isIsoDate(std::string_view text) {
    const QString written = QString::fromUtf8(QByteArrayView(text));
    return !text.empty() && QDate::fromString(written, Qt::ISODate).toString(Qt::ISODate) == written;
}

bool isUsableName(std::string_view text) {
    return !text.empty() && text.size() <= limits::maxEntryNameBytes && text.front() != ' ' && text.back() != ' ' &&
           !equalsIgnoringCase(text, anyChoice) &&
           std::ranges::none_of(text, [](char c) { return static_cast<unsigned char>(c) < ' '; });
}

} // namespace inferplan

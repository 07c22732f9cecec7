#include "io/catalog/catalogedits.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "i18n/suggestion.h"
#include "io/catalog/figures.h"

namespace inferplan {
namespace {

template <class Entry>
void putEntry(std::vector<Entry>& entries, std::string Entry::* key, Entry entry) {
    if (Entry* old = entryWith(entries, key, entry.*key))
        *old = std::move(entry);
    else
        entries.push_back(std::move(entry));
}

template <class Entry>
bool eraseEntry(std::vector<Entry>& entries, std::string Entry::* key, std::string_view name) {
    return std::erase_if(entries, [&](const Entry& entry) { return equalsIgnoringCase(entry.*key, name); }) > 0;
}

/// A timing names its device by one word, so machines, CPUs and GPUs share their names.
void requireFreeName(std::string_view name, const void* ownList, const CatalogChanges& changes, const Catalog& base) {
    const auto isIn = [&](const auto& entries, auto key) { return entryWith(entries, key, name) != nullptr; };
    const bool isMachine = ownList == &changes.machines;
    if (base.cpu(name) || base.gpu(name) ||
        (!isMachine && (base.instance(name) || isIn(changes.machines, &OwnMachine::name))) ||
        (ownList != &changes.cpus && isIn(changes.cpus, &OwnChip::id)) ||
        (ownList != &changes.gpus && isIn(changes.gpus, &OwnChip::id)))
        throw InputError(phrase("The catalog already has a {}. Choose another name.", inQuotes(name)));
}

} // namespace

void setDiscount(CatalogChanges& changes, Discount discount) {
    if (discount.percent == 0)
        eraseEntry(changes.discounts, &Discount::provider, discount.provider);
    else
        putEntry(changes.discounts, &Discount::provider, std::move(discount));
}

void putMachine(CatalogChanges& changes, OwnMachine machine, const Catalog& base) {
    requireFreeName(machine.name, &changes.machines, changes, base);
    const Instance* builtin = base.instance(machine.name);
    if (builtin && !equalsIgnoringCase(builtin->provider, machine.provider))
        throw InputError(phrase("{} is a type of {}. Choose another name.", inQuotes(machine.name), builtin->provider));
    if (entryWith(base.instances, &Instance::family, machine.name))
        throw InputError(phrase("{} is a family of the catalog. Choose another name.", inQuotes(machine.name)));
    const OwnMachine* old = entryWith(changes.machines, &OwnMachine::name, machine.name);
    if (old && !equalsIgnoringCase(old->provider, machine.provider))
        resetPrices(changes, machine.name);
    putEntry(changes.machines, &OwnMachine::name, std::move(machine));
}

void putCpu(CatalogChanges& changes, OwnChip cpu, const Catalog& base) {
    requireFreeName(cpu.id, &changes.cpus, changes, base);
    putEntry(changes.cpus, &OwnChip::id, std::move(cpu));
}

void putGpu(CatalogChanges& changes, OwnChip gpu, const Catalog& base) {
    requireFreeName(gpu.id, &changes.gpus, changes, base);
    putEntry(changes.gpus, &OwnChip::id, std::move(gpu));
}

bool removeEntry(CatalogChanges& changes, std::string_view name, const Catalog& base) {
    if (eraseEntry(changes.machines, &OwnMachine::name, name)) {
        if (!base.instance(name))
            resetPrices(changes, name);
        return true;
    }
    if (!entryWith(changes.cpus, &OwnChip::id, name) && !entryWith(changes.gpus, &OwnChip::id, name))
        return false;
    for (const auto chip : {&OwnMachine::cpu, &OwnMachine::gpu}) {
        if (const OwnMachine* user = entryWith(changes.machines, chip, name)) {
            throw InputError(
                phrase("{} is part of {}. Change or remove that machine first.", inQuotes(name), inQuotes(user->name)));
        }
    }
    return eraseEntry(changes.cpus, &OwnChip::id, name) || eraseEntry(changes.gpus, &OwnChip::id, name);
}

std::size_t resetPrices(CatalogChanges& changes, std::string_view instance, std::string_view region) {
    return std::erase_if(changes.prices, [&](const auto& entry) {
        return equalsIgnoringCase(entry.first.instance, instance) &&
               (region.empty() || equalsIgnoringCase(entry.first.region, region));
    });
}

void mergeChanges(CatalogChanges& changes, const CatalogChanges& other) {
    for (const OwnChip& cpu : other.cpus)
        putEntry(changes.cpus, &OwnChip::id, cpu);
    for (const OwnChip& gpu : other.gpus)
        putEntry(changes.gpus, &OwnChip::id, gpu);
    for (const OwnMachine& machine : other.machines)
        putEntry(changes.machines, &OwnMachine::name, machine);
    for (const auto& [key, price] : other.prices)
        changes.prices[key] = price;
    for (const Discount& discount : other.discounts)
        setDiscount(changes, discount);
}

OwnMachine machineLike(const Instance& instance) {
    OwnMachine machine{.name = instance.name,
                       .provider = instance.provider,
                       .family = instance.family == instance.name ? "" : instance.family,
                       .cpu = instance.cpu->id,
                       .gpu = instance.gpu ? instance.gpu->id : "",
                       .figures = figuresOf(instance)};
    std::erase_if(machine.figures, [](const auto& figure) { return figure.second == 0; });
    return machine;
}

} // namespace inferplan

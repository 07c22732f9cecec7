#include "io/catalog/changesjson.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "io/builtin/builtin.h"
#include "io/catalog/applychanges.h"
#include "io/json/record.h"

#include <algorithm>
#include <tuple>

namespace inferplan {
namespace {

constexpr int changesFormatVersion = 1;

constexpr std::tuple ownChipFields{
    RecordField{"id", &OwnChip::id, Presence::Required}, RecordField{"name", &OwnChip::name, Presence::AlwaysWritten},
    RecordField{"like", &OwnChip::like, Presence::Required}, RecordField{"figures", &OwnChip::figures}};

constexpr std::tuple ownMachineFields{RecordField{"name", &OwnMachine::name, Presence::Required},
                                      RecordField{"provider", &OwnMachine::provider, Presence::Required},
                                      RecordField{"family", &OwnMachine::family},
                                      RecordField{"cpu", &OwnMachine::cpu, Presence::Required},
                                      RecordField{"gpu", &OwnMachine::gpu},
                                      RecordField{"figures", &OwnMachine::figures},
                                      RecordField{"ownership", &OwnMachine::ownership},
                                      RecordField{"date", &OwnMachine::date, Presence::Required},
                                      RecordField{"source", &OwnMachine::source}};

constexpr std::tuple discountFields{RecordField{"provider", &Discount::provider, Presence::Required},
                                    RecordField{"percent", &Discount::percent, Presence::Required},
                                    RecordField{"includes_spot", &Discount::includesSpot}};

OwnChip readOwnChip(JsonValue object) {
    OwnChip chip = readRecord(object, ownChipFields);
    if (!object.find("name"))
        chip.name = chip.id;
    return chip;
}

void readOwnPrices(JsonValue list, CatalogChanges& changes) {
    list.allowFields({"region", "date", "source", "list_prices", "usd_per_hour"});
    const std::string region = list.at("region").text();
    OwnPrice price{.date = list.at("date").text()};
    list.read("source", price.source);
    list.read("list_prices", price.isList);
    // Every price of the list holds a copy of these.
    if (!isUsableName(region) || !isIsoDate(price.date) || price.source.size() > limits::maxSourceBytes) {
        list.fail(phrase("It needs a region's name, a date such as 2026-05-12 and a source of at most {} characters.",
                         limits::maxSourceBytes));
    }
    for (const JsonValue row : list.at("usd_per_hour").fields()) {
        row.allowFields({"on-demand", "spot", "1y", "3y"});
        for (const JsonValue figure : row.fields()) {
            const auto pricing = enumNamed<Pricing>(figure.key());
            if (!pricing || figure.type() == JsonType::Null)
                continue;
            price.perHour = {figure.number(limits::minPrice.value, limits::maxPrice.value)};
            if (!changes.prices.emplace(PriceKey{std::string(row.key()), region, *pricing}, price).second)
                figure.fail(phrase("This price is given twice. Remove one."));
            if (changes.prices.size() > limits::maxOwnPrices)
                list.fail(phrase("There are more than {} prices. Remove some.", limits::maxOwnPrices));
        }
    }
}

/// One list for the prices that share a region, a date and a source.
JsonBuilder priceListsOf(const CatalogChanges& changes) {
    using Heading = std::tuple<std::string, std::string, std::string, bool>;
    std::map<Heading, std::map<std::string, JsonBuilder>> groups;
    for (const auto& [key, price] : changes.prices) {
        auto& rows = groups[{key.region, price.date, price.source, price.isList}];
        rows.try_emplace(key.instance, JsonBuilder::object()).first->second.set(nameOf(key.pricing), price.perHour);
    }
    auto lists = JsonBuilder::list();
    for (const auto& [heading, rows] : groups) {
        const auto& [region, date, source, isList] = heading;
        auto list = JsonBuilder::object();
        list.set("region", region).set("date", date).setUnless("source", source).setUnless("list_prices", isList);
        lists.add(list.set("usd_per_hour", rows));
    }
    return lists;
}

} // namespace

CatalogChanges readChangesObject(JsonValue object) {
    object.checkFormatVersion(changesFormatVersion);
    object.allowFields({"format_version", "cpus", "gpus", "machines", "price_lists", "discounts"});
    CatalogChanges changes;
    std::ranges::transform(object.itemsAt("cpus"), std::back_inserter(changes.cpus), readOwnChip);
    std::ranges::transform(object.itemsAt("gpus"), std::back_inserter(changes.gpus), readOwnChip);
    for (const JsonValue machine : object.itemsAt("machines"))
        changes.machines.push_back(readRecord(machine, ownMachineFields));
    for (const JsonValue discount : object.itemsAt("discounts"))
        changes.discounts.push_back(readRecord(discount, discountFields));
    for (const JsonValue list : object.itemsAt("price_lists"))
        readOwnPrices(list, changes);
    try {
        static_cast<void>(applyChanges(builtinCatalog(), changes));
    } catch (const InputError& error) {
        object.fail(error.what());
    }
    return changes;
}

JsonBuilder changesObject(const CatalogChanges& changes) {
    const auto writerOf = [](const auto& fields) {
        return [&fields](const auto& entry) { return recordObject(entry, fields); };
    };
    auto object = JsonBuilder::object();
    object.set("format_version", changesFormatVersion)
        .setEach("discounts", changes.discounts, writerOf(discountFields))
        .setEach("cpus", changes.cpus, writerOf(ownChipFields))
        .setEach("gpus", changes.gpus, writerOf(ownChipFields))
        .setEach("machines", changes.machines, writerOf(ownMachineFields));
    if (!changes.prices.empty())
        object.set("price_lists", priceListsOf(changes));
    return object;
}

} // namespace inferplan

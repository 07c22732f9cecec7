#include "io/catalog/changesjson.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "io/builtin/builtin.h"
#include "io/catalog/applychanges.h"
#include "io/json/reader.h"
#include "io/json/writer.h"

#include <tuple>

namespace inferplan {
namespace {

constexpr int changesFormatVersion = 1;

Figures readFigures(JsonValue entry, std::string_view key) {
    Figures figures;
    if (const auto object = entry.find(key)) {
        for (const JsonValue figure : object->fields())
            figures.emplace(figure.key(), figure.number());
    }
    return figures;
}

void writeFigures(JsonBuilder& entry, std::string_view key, const Figures& figures) {
    auto object = JsonBuilder::object();
    for (const auto& [name, value] : figures)
        object.set(name, value);
    if (!figures.empty())
        entry.set(key, std::move(object));
}

OwnChip readOwnChip(JsonValue object) {
    object.allowFields({"id", "name", "like", "figures"});
    const std::string id = object.at("id").text();
    OwnChip chip{id, id, object.at("like").text(), readFigures(object, "figures")};
    object.read("name", chip.name);
    return chip;
}

JsonBuilder entryObject(const OwnChip& chip) {
    auto object = JsonBuilder::object();
    object.set("id", chip.id).set("name", chip.name).set("like", chip.like);
    writeFigures(object, "figures", chip.figures);
    return object;
}

OwnMachine readOwnMachine(JsonValue object) {
    object.allowFields({"name", "provider", "family", "cpu", "gpu", "figures", "ownership", "date", "source"});
    OwnMachine machine{.name = object.at("name").text(),
                       .provider = object.at("provider").text(),
                       .cpu = object.at("cpu").text(),
                       .figures = readFigures(object, "figures"),
                       .ownership = readFigures(object, "ownership"),
                       .date = object.at("date").text()};
    object.read("family", machine.family);
    object.read("gpu", machine.gpu);
    object.read("source", machine.source);
    return machine;
}

JsonBuilder entryObject(const OwnMachine& machine) {
    auto object = JsonBuilder::object();
    object.set("name", machine.name).set("provider", machine.provider).setUnless("family", machine.family);
    object.set("cpu", machine.cpu).setUnless("gpu", machine.gpu);
    writeFigures(object, "figures", machine.figures);
    writeFigures(object, "ownership", machine.ownership);
    return object.set("date", machine.date).setUnless("source", machine.source);
}

Discount readDiscount(JsonValue object) {
    object.allowFields({"provider", "percent", "includes_spot"});
    Discount discount{object.at("provider").text(), object.at("percent").number()};
    object.read("includes_spot", discount.includesSpot);
    return discount;
}

JsonBuilder entryObject(const Discount& discount) {
    return JsonBuilder::object()
        .set("provider", discount.provider)
        .set("percent", discount.percent)
        .setUnless("includes_spot", discount.includesSpot);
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
    for (auto& [heading, rows] : groups) {
        const auto& [region, date, source, isList] = heading;
        auto prices = JsonBuilder::object();
        for (auto& [instance, row] : rows)
            prices.set(instance, std::move(row));
        auto list = JsonBuilder::object();
        list.set("region", region).set("date", date).setUnless("source", source).setUnless("list_prices", isList);
        list.set("usd_per_hour", std::move(prices));
        lists.add(std::move(list));
    }
    return lists;
}

template <class Entry>
std::vector<Entry> readEntries(JsonValue object, std::string_view key, Entry (*read)(JsonValue)) {
    const std::vector<JsonValue> items = object.itemsAt(key);
    std::vector<Entry> entries;
    entries.reserve(items.size());
    for (const JsonValue item : items)
        entries.push_back(read(item));
    return entries;
}

template <class Entry>
void writeEntries(JsonBuilder& object, std::string_view key, const std::vector<Entry>& entries) {
    auto list = JsonBuilder::list();
    for (const Entry& entry : entries)
        list.add(entryObject(entry));
    if (!entries.empty())
        object.set(key, std::move(list));
}

} // namespace

CatalogChanges readChangesObject(JsonValue object) {
    object.checkFormatVersion(changesFormatVersion);
    object.allowFields({"format_version", "cpus", "gpus", "machines", "price_lists", "discounts"});
    CatalogChanges changes{.cpus = readEntries(object, "cpus", readOwnChip),
                           .gpus = readEntries(object, "gpus", readOwnChip),
                           .machines = readEntries(object, "machines", readOwnMachine),
                           .discounts = readEntries(object, "discounts", readDiscount)};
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
    auto object = JsonBuilder::object();
    object.set("format_version", changesFormatVersion);
    writeEntries(object, "discounts", changes.discounts);
    writeEntries(object, "cpus", changes.cpus);
    writeEntries(object, "gpus", changes.gpus);
    writeEntries(object, "machines", changes.machines);
    if (!changes.prices.empty())
        object.set("price_lists", priceListsOf(changes));
    return object;
}

} // namespace inferplan

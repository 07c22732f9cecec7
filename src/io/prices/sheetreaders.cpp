#include "io/prices/sheetreaders.h"

#include "i18n/phrase.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/figures.h"

#include <algorithm>

namespace inferplan {

TableMoney TableMoney::namedBy(const Words& words) const {
    return {own, words.hasAny({"usd", "dollars"}) || (isInDollars && !words.hasAny({asciiLower(own.code)}))};
}

std::optional<DollarsPerHour> hourlyPriceIn(TableReader& table, std::size_t column, Seconds period,
                                            const TableMoney& money) {
    if (Words(table.cell(column)).isAny({"unavailable", "not available"}))
        return std::nullopt;
    const std::optional<CellNumber> number = table.numberIfAny(column);
    if (!number || number->value == 0)
        return std::nullopt;
    const Words unit(number->unit);
    for (const std::string& word : unit.list()) {
        if (const Words alone(word); alone.isAny({"month", "monthly", "mo"}))
            period = billingMonth;
        else if (alone.isAny({"hour", "hourly", "hr", "h"}))
            period = hours(1);
        else if (!alone.isAny({"usd", "per", asciiLower(money.own.code)}))
            table.refuseCell(column, phrase("is not in US dollars, or in your currency, per hour or per month. Set the "
                                            "currency and its exchange rate, or convert it."));
    }
    const Dollars paid = money.namedBy(unit).isInDollars ? Dollars{number->value} : money.own.toDollars(number->value);
    const DollarsPerHour price{withoutRoundingNoise(paid.value / inHours(period))};
    if (mentions(number->unit, "%") || price < limits::minPrice || price > limits::maxPrice)
        table.refuseCell(column, phrase("cannot be a price. Correct it or leave the cell empty."));
    return price;
}

std::string regionIn(const TableReader& table, std::size_t column) {
    if (!isUsableName(table.cell(column)))
        table.refuseCell(column, phrase("is not a region. Write one such as us-east-1."));
    return asciiLower(table.cell(column));
}

TypeFinder::TypeFinder(const Catalog& catalog) {
    for (const Instance& instance : catalog.instances)
        m_types.emplace(asciiLower(instance.name), &instance);
}

const Instance* TypeFinder::find(std::string_view name, PriceSheet& sheet) const {
    const auto found = m_types.find(asciiLower(name));
    if (found != m_types.end() && found->second->provider != ownProvider)
        return found->second;
    constexpr std::size_t mostNames = 10'000;
    auto& names = sheet.skipped[found == m_types.end() ? phrase("not in the catalog")
                                                       : phrase("owned, so priced from its purchase")];
    if (names.size() < mostNames)
        names.insert(excerpt(name));
    return nullptr;
}

void requireRoom(const TableReader& table, std::size_t count) {
    if (count > limits::maxOwnPrices)
        table.source().refuse(
            phrase("It has more than {} prices. Keep the regions that you use.", limits::maxOwnPrices));
}

} // namespace inferplan

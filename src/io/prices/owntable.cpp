// A table of the user's own: a column of types, and a column for each kind of price or one that names the kind.
#include "core/planning/findings.h"
#include "i18n/phrase.h"
#include "io/prices/sheetreaders.h"
#include "io/table/timestamps.h"

#include "core/units/currencysign.h"
#include <algorithm>
#include <charconv>
#include <cmath>

namespace inferplan {
namespace {

struct PriceColumn {
    std::size_t index = 0;
    std::optional<Pricing> pricing; ///< Empty for a plain "Price".
    Seconds period = hours(1);
};

std::optional<Pricing> pricingIn(const Words& name) {
    if (name.hasAny({"spot", "preemptible", "spotprice"}))
        return Pricing::Spot;
    const bool years = name.hasAny({"y", "yr", "yrs", "year", "years"});
    if (name.hasAny({"1y", "1yr", "1year"}) || (years && name.hasAny({"1", "one"})))
        return Pricing::OneYear;
    if (name.hasAny({"3y", "3yr", "3yrs", "3year", "3years"}) || (years && name.hasAny({"3", "three"})))
        return Pricing::ThreeYears;
    return name.hasAny({"demand", "ondemand", "payg"}) ? std::optional(Pricing::OnDemand) : std::nullopt;
}

/// Only titles made wholly of known words count, so that neither "Cost per vCPU" nor another currency is misread.
std::optional<PriceColumn> priceColumnOf(const TableReader& table, std::size_t index, const std::string& code) {
    const Words title = table.words(index);
    const auto isKnown = [&code](const std::string& word) {
        // clang-format off
        return Words(word).hasAny({"price", "prices", "cost", "rate", "usd", "us", "dollars", "in", "per", "h", "hr",
            "hour", "hourly", "month", "monthly", "mo", "on", "demand", "ondemand", "payg", "spot", "spotprice",
            "preemptible", "1", "3", "one", "three", "y", "yr", "yrs", "year", "years", "1y", "1yr", "1year", "3y", "3yr",
            "3yrs", "3year", "3years", "reserved", "committed", "commitment", "ri", "savings", "plan", "linux", "our",
            "my", "list", "net", "negotiated", "contract", "discounted", "unit", "average", code});
        // clang-format on
    };
    const std::optional<Pricing> pricing = pricingIn(title);
    const bool isPrice = pricing || title.hasAny({"price", "prices", "cost", "rate", "usd", "hourly", "monthly", code});
    const bool unnamedTerm = !pricing && title.hasAny({"reserved", "committed", "commitment", "ri", "savings", "1", "3",
                                                       "y", "yr", "yrs", "year", "years"});
    const bool perYear = Words(title.denominator()).hasAny({"y", "yr", "year"});
    if (!isPrice || unnamedTerm || perYear || !std::ranges::all_of(title.list(), isKnown))
        return std::nullopt;
    return PriceColumn{index, pricing, title.hasAny({"month", "monthly", "mo"}) ? billingMonth : hours(1)};
}

/// A spreadsheet saves a date that has lost its format as the days since 30 December 1899, such as 46154.
std::optional<std::chrono::sys_days> dayOfSerial(std::string_view cell) {
    using namespace std::chrono;
    int serial = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), serial);
    const std::string_view fraction(end, std::to_address(cell.end()));
    const bool isNumber = fraction.empty() || ((fraction.front() == '.' || fraction.front() == ',') &&
                                               std::ranges::all_of(fraction.substr(1), isAsciiDigit));
    constexpr int firstDayOf2000 = 36'526;
    constexpr int firstDayOf2100 = 73'051;
    if (!isNumber || serial < firstDayOf2000 || serial >= firstDayOf2100)
        return std::nullopt;
    return sys_days(1899y / December / 30) + days(serial);
}

class OwnTableReader {
public:
    OwnTableReader(TableReader& table, const Catalog& catalog, const std::string& region, TableMoney money)
        : m_table(table),
          m_catalog(catalog),
          m_types(catalog),
          m_givenRegion(asciiLower(region)),
          m_money(std::move(money)) {}

    PriceSheet read() {
        findColumns();
        while (m_table.next()) {
            readRow();
            requireRoom(m_table, m_sheet.quotes.size());
        }
        m_sheet.namesRegions = !m_hasRowWithoutRegion;
        if (m_hasRowWithoutRegion && m_givenRegion.empty())
            m_sheet.notes.push_back(phrase("A price that names no region is for its cloud's default one."));
        if (const Currency& own = m_money.own; !isDollar(own)) {
            m_sheet.notes.push_back(phrase("Prices in {0} are converted at {1:.12g} {0} for one US dollar. A price "
                                           "that names no currency is taken to be in {2}.",
                                           own.code, own.perDollar, m_money.isInDollars ? "USD" : own.code));
        }
        return std::move(m_sheet);
    }

private:
    void findColumns() {
        auto type = m_table.find({"instance", "instance type", "instancetype", "api name", "machine", "machine type",
                                  "instance name", "vm", "vm size", "sku"});
        type = type ? type : m_table.find({"type", "name", "size"});
        m_region = m_table.find({"region", "region code", "location"});
        m_date = m_table.find({"date", "as of", "price date", "valid from", "effective date", "updated"});
        m_pricing = m_table.find({"pricing", "term", "plan", "purchase option", "billing"});
        m_currency = m_table.find({"currency"});
        m_unit = m_table.find({"unit", "per", "period"});
        for (std::size_t index = 0; index < m_table.columns().size(); ++index) {
            if (const auto column = priceColumnOf(m_table, index, asciiLower(m_money.own.code)))
                addPriceColumn(*column);
            else if (index != type && index != m_region && index != m_date && index != m_pricing &&
                     index != m_currency && index != m_unit)
                m_sheet.skipped[phrase("a column that is not read")].insert(excerpt(m_table.columnName(index)));
        }
        if (!type || m_prices.empty()) {
            m_table.source().refuse(phrase("A price table needs a header with a column \"instance\" and a column of US "
                                           "dollars per hour: \"price\", \"on-demand\", \"spot\", \"1y\" or \"3y\". "
                                           "For another currency, set it and its exchange rate first."));
        }
        m_type = *type;
    }

    void addPriceColumn(const PriceColumn& column) {
        for (const PriceColumn& other : m_prices) {
            if (other.pricing.value_or(Pricing::OnDemand) != column.pricing.value_or(Pricing::OnDemand))
                continue;
            m_table.source().refuse(phrase(R"(Both "{}" and "{}" could be the price. Remove or rename one.)",
                                           excerpt(m_table.columnName(other.index)),
                                           excerpt(m_table.columnName(column.index))));
        }
        m_prices.push_back(column);
    }

    [[nodiscard]] bool isFilled(std::optional<std::size_t> column) const {
        return column && !m_table.cell(*column).empty();
    }

    void readRow() {
        if (m_table.cell(m_type).empty()) {
            m_sheet.skipped[phrase("a row that names no type")].insert(phrase("line {}", m_table.line()));
            requireRoom(m_table, ++m_namelessRows);
            return;
        }
        const Instance* instance = m_types.find(m_table.cell(m_type), m_sheet);
        if (!instance)
            return;
        const std::string region = regionOfRow(*instance);
        // A merged cell is saved as blank ones under its text.
        const bool mayBeMerged =
            !isFilled(m_region) && m_givenRegion.empty() && m_lastRegion.value_or(region) != region;
        bool priced = false;
        for (const PriceColumn& column : m_prices) {
            if (const auto price = hourlyPriceIn(m_table, column.index, periodOfRow(column), moneyOfRow(column))) {
                addQuote(
                    {instance->name, region, column.pricing ? *column.pricing : pricingOfRow()},
                    {*price, dateOfRow(), mayBeMerged ? phrase("its region is blank, under {}", *m_lastRegion) : ""});
                priced = true;
            }
        }
        if (!priced)
            m_sheet.skipped[phrase("a row with no price")].insert(instance->name);
    }

    void addQuote(const PriceKey& key, const Quote& quote) {
        const auto [entry, isNew] = m_sheet.quotes.try_emplace(key, quote);
        Quote& kept = entry->second;
        if (quote.date > kept.date)
            kept = quote;
        else if (!isNew && quote.date == kept.date && quote.perHour != kept.perHour)
            kept.doubt = phrase("line {} gives another price", m_table.line());
    }

    std::string regionOfRow(const Instance& instance) {
        if (isFilled(m_region))
            return m_lastRegion.emplace(regionIn(m_table, *m_region));
        m_hasRowWithoutRegion = true;
        return m_givenRegion.empty() ? m_catalog.provider(instance.provider)->regions.front() : m_givenRegion;
    }

    [[nodiscard]] TableMoney moneyOfRow(const PriceColumn& column) const {
        if (!isFilled(m_currency))
            return m_money.namedBy(m_table.words(column.index));
        const Words named(m_table.cell(*m_currency));
        if (!named.isAny({"usd", asciiLower(m_money.own.code)}))
            m_table.refuseCell(*m_currency,
                               phrase("is not USD, nor your currency. Set it and its exchange rate first."));
        return m_money.namedBy(named).namedBy(m_table.words(column.index));
    }

    [[nodiscard]] Pricing pricingOfRow() const {
        if (!isFilled(m_pricing))
            return Pricing::OnDemand;
        const auto pricing = pricingIn(Words(m_table.cell(*m_pricing)));
        if (!pricing)
            m_table.refuseCell(*m_pricing, phrase("is not on-demand, spot, 1y or 3y."));
        return *pricing;
    }

    [[nodiscard]] Seconds periodOfRow(const PriceColumn& column) const {
        if (!isFilled(m_unit))
            return column.period;
        const Words unit(m_table.cell(*m_unit));
        if (unit.hasAny({"month", "monthly", "mo"}))
            return billingMonth;
        if (!unit.hasAny({"h", "hr", "hrs", "hour", "hours", "hourly"}))
            m_table.refuseCell(*m_unit, phrase("is neither an hour nor a month."));
        return hours(1);
    }

    [[nodiscard]] std::string dateOfRow() {
        if (!isFilled(m_date))
            return {};
        if (const auto day = dayOfSerial(m_table.cell(*m_date)))
            return isoDate(*day);
        const auto written = readTime(m_table.cell(*m_date));
        if (!written || !written->hasDate)
            m_table.refuseCell(*m_date, phrase("is not a date. Write it as 2026-05-12."));
        std::optional<Seconds> time = written->dayFirst ? written->dayFirst : written->monthFirst;
        if (written->isAmbiguous() && isMonthFirst())
            time = written->monthFirst;
        const std::chrono::days day(static_cast<int>(std::floor(time.value() / hours(24))));
        return isoDate(std::chrono::sys_days(day));
    }

    /// Another row, such as one of 25/06/2026, may settle it.
    bool isMonthFirst() {
        if (!m_monthFirst && !m_table.source().hasAnswer(Doubt::Dates)) {
            for (TableReader rows = m_table.fromStart(); !m_monthFirst && rows.next();) {
                const auto written = readTime(rows.cell(m_date.value()));
                if (written && written->dayFirst.has_value() != written->monthFirst.has_value())
                    m_monthFirst = written->monthFirst.has_value();
            }
        }
        if (!m_monthFirst) {
            const Question question{Doubt::Dates,
                                    phrase("Does the date \"{}\" on line {} start with the day or the month?",
                                           excerpt(m_table.cell(m_date.value())), m_table.line()),
                                    {{"day-first", phrase("With the day")}, {"month-first", phrase("With the month")}}};
            m_monthFirst = m_table.source().ask(question) == 1;
        }
        return *m_monthFirst;
    }

    TableReader& m_table;
    const Catalog& m_catalog;
    TypeFinder m_types;
    std::string m_givenRegion;
    TableMoney m_money;
    PriceSheet m_sheet;
    std::size_t m_type = 0;
    std::optional<std::size_t> m_region;
    std::optional<std::size_t> m_date;
    std::optional<std::size_t> m_pricing;
    std::optional<std::size_t> m_currency;
    std::optional<std::size_t> m_unit;
    std::vector<PriceColumn> m_prices;
    std::optional<bool> m_monthFirst;
    std::optional<std::string> m_lastRegion;
    bool m_hasRowWithoutRegion = false;
    std::size_t m_namelessRows = 0;
};

} // namespace

PriceSheet readOwnTable(TableReader& table, const Catalog& catalog, const std::string& region,
                        const TableMoney& money) {
    return OwnTableReader(table, catalog, region, money).read();
}

} // namespace inferplan

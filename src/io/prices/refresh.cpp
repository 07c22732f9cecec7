#include "i18n/phrase.h"
#include "i18n/suggestion.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/catalogedits.h"
#include "io/catalog/figures.h"
#include "io/prices/pricefile.h"

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

/// How far a price may plausibly lie from the one that it is compared with, as factors.
struct Plausible {
    double low = 1;
    double high = 1;
};

// List prices seldom move by a quarter. A negotiated one may be half the list's. Between two AWS feeds three months
// apart, spot prices moved by 0.3 to 3.8 times.
constexpr Plausible listDrift{0.75, 1 / 0.75};
constexpr Plausible negotiatedDrift{0.5, 1.5};
constexpr Plausible spotDrift{0.2, 5};
constexpr Plausible otherRegion{0.75, 2};
constexpr Plausible shareOfOnDemand{0.05, 0.999};

class PriceJudge {
public:
    PriceJudge(const PriceSheet& sheet, const Catalog& current, const Catalog& base)
        : m_sheet(sheet), m_current(current), m_base(base) {}

    [[nodiscard]] std::string flagOf(const PriceKey& key, const Quote& quote) const {
        for (const auto test : {&PriceJudge::faultOfRow, &PriceJudge::faultOfOrder, &PriceJudge::faultOfLevel,
                                &PriceJudge::faultOfRegion, &PriceJudge::faultOfDate}) {
            if (std::string fault = (this->*test)(key, quote); !fault.empty())
                return fault;
        }
        return {};
    }

private:
    [[nodiscard]] static const RegionPrice* listingOf(const Catalog& catalog, const PriceKey& key) {
        const Instance* instance = catalog.instance(key.instance);
        const RegionPrice* listing = instance ? instance->priceIn(key.region) : nullptr;
        return listing && listing->under(key.pricing) ? listing : nullptr;
    }

    /// A row that is wrong about the on-demand price is not trusted on the others.
    [[nodiscard]] std::string faultOfRow(const PriceKey& key, const Quote& quote) const {
        if (!quote.doubt.empty() || key.pricing == Pricing::OnDemand)
            return quote.doubt;
        const auto onDemand = m_sheet.quotes.find({key.instance, key.region, Pricing::OnDemand});
        if (onDemand == m_sheet.quotes.end() ||
            (onDemand->second.doubt.empty() && faultOfLevel(onDemand->first, onDemand->second).empty()))
            return {};
        return phrase("its on-demand price is flagged");
    }

    [[nodiscard]] std::string faultOfOrder(const PriceKey& key, const Quote& quote) const {
        if (key.pricing == Pricing::OnDemand) {
            const auto spot = m_sheet.quotes.find({key.instance, key.region, Pricing::Spot});
            const bool below = spot != m_sheet.quotes.end() && quote.perHour < spot->second.perHour * 0.999;
            return below ? phrase("below its own spot price") : "";
        }
        const PriceKey onDemandKey{key.instance, key.region, Pricing::OnDemand};
        std::optional<DollarsPerHour> onDemand;
        if (const auto quoted = m_sheet.quotes.find(onDemandKey); quoted != m_sheet.quotes.end())
            onDemand = quoted->second.perHour;
        else if (const RegionPrice* listing = listingOf(m_current, onDemandKey))
            onDemand = listing->under(Pricing::OnDemand);
        if (onDemand && quote.perHour / *onDemand > shareOfOnDemand.high)
            return phrase("no lower than on demand");
        if (onDemand && quote.perHour / *onDemand < shareOfOnDemand.low)
            return phrase("under a twentieth of on demand");
        return {};
    }

    /// Plausible when it is near the built-in price, or near the one that the user has accepted since.
    [[nodiscard]] std::string faultOfLevel(const PriceKey& key, const Quote& quote) const {
        Plausible drift = m_sheet.isList ? listDrift : negotiatedDrift;
        if (key.pricing == Pricing::Spot)
            drift = spotDrift;
        std::string fault;
        for (const Catalog* catalog : {&m_base, &m_current}) {
            const RegionPrice* listing = listingOf(*catalog, key);
            if (!listing)
                continue;
            const double factor = quote.perHour / listing->under(key.pricing).value();
            if (factor >= drift.low && factor <= drift.high)
                return {};
            fault = factor < 1 ? phrase("far below the catalog's price") : phrase("far above the catalog's price");
        }
        return fault.empty() && key.pricing != Pricing::Spot ? faultAmongRegions(key, quote, drift) : fault;
    }

    [[nodiscard]] std::string faultAmongRegions(const PriceKey& key, const Quote& quote, Plausible drift) const {
        std::vector<DollarsPerHour> elsewhere;
        for (const RegionPrice& listing : m_current.instance(key.instance)->prices) {
            if (const auto price = listing.under(key.pricing))
                elsewhere.push_back(*price);
        }
        if (elsewhere.empty())
            return {};
        if (quote.perHour / std::ranges::min(elsewhere) < std::min(otherRegion.low, drift.low))
            return phrase("far below its price in other regions");
        const bool isFarAbove = quote.perHour / std::ranges::max(elsewhere) > otherRegion.high;
        return isFarAbove ? phrase("far above its price in other regions") : "";
    }

    /// SkyPilot's regions are real. One that was typed may be a slip.
    [[nodiscard]] std::string faultOfRegion(const PriceKey& key, const Quote& /*quote*/) const {
        const Provider& provider = *m_current.provider(m_current.instance(key.instance)->provider);
        const auto isIt = [&](const std::string& region) { return equalsIgnoringCase(region, key.region); };
        if (m_sheet.kind != SheetKind::Table || std::ranges::any_of(provider.regions, isIt))
            return {};
        const auto nearest = nearestName(key.region, provider.regions);
        return nearest ? phrase("a new region, or a slip for {}", *nearest)
                       : phrase("a new region of {}", provider.name);
    }

    [[nodiscard]] std::string faultOfDate(const PriceKey& key, const Quote& quote) const {
        const RegionPrice* listing = listingOf(m_current, key);
        const bool older =
            listing != nullptr && (quote.date.empty() ? m_sheet.date : quote.date) < listing->dateUnder(key.pricing);
        return older ? phrase("older than the catalog's price of {}", listing->dateUnder(key.pricing)) : "";
    }

    const PriceSheet& m_sheet;
    const Catalog& m_current;
    const Catalog& m_base;
};

std::vector<FigureChange> changedFigures(const OwnMachine& before, const OwnMachine& after) {
    std::vector<FigureChange> changes;
    for (const FigureSpec& spec : figureSpecs<Instance>()) {
        const auto valueIn = [&spec](const Figures& figures) {
            return figures.contains(spec.key) ? figures.find(spec.key)->second : 0;
        };
        const FigureChange change{spec.label, spec.unit, valueIn(before.figures), valueIn(after.figures)};
        if (std::abs(change.after - change.before) > 0.002 * change.before)
            changes.push_back(change);
    }
    return changes;
}

void addMachineUpdate(Refresh& refresh, const DescribedMachine& described, const PriceSheet& sheet,
                      const Catalog& current) {
    MachineUpdate update{.after = described.machine, .flag = described.doubt};
    update.after.date = sheet.date;
    update.after.source = sheet.source;
    if (const Instance* known = current.instance(update.after.name)) {
        update.before = machineLike(*known);
        update.changes = changedFigures(*update.before, update.after);
        if (update.changes.empty() && update.after.cpu == update.before->cpu &&
            update.after.gpu == update.before->gpu) {
            ++refresh.unchangedMachines;
            return;
        }
        const bool sameSize =
            update.after.figures.at("vcpus") == known->vcpus && update.after.gpu == update.before->gpu;
        if (update.flag.empty() && !sameSize)
            update.flag = phrase("a type's vCPUs and GPU do not change");
    }
    update.included = update.flag.empty();
    refresh.machines.push_back(std::move(update));
}

} // namespace

Refresh previewRefresh(const PriceSheet& sheet, const CatalogChanges& changes, const Catalog& base) {
    CatalogChanges undiscounted = changes;
    undiscounted.discounts.clear();
    std::vector<OwnMachine> newTypes = sheet.newTypes;
    for (OwnMachine& type : newTypes) {
        type.date = sheet.date;
        type.source = sheet.source;
        putMachine(undiscounted, type, base);
    }
    const Catalog current = applyChanges(base, undiscounted);
    const PriceJudge judge(sheet, current, base);
    Refresh refresh;
    for (const auto& [key, quote] : sheet.quotes) {
        const Instance* instance = current.instance(key.instance);
        if (!instance)
            continue;
        const RegionPrice* listing = instance->priceIn(key.region);
        PriceUpdate update{key,
                           listing ? listing->under(key.pricing) : std::nullopt,
                           {quote.perHour, quote.date.empty() ? sheet.date : quote.date, sheet.source, sheet.isList},
                           judge.flagOf(key, quote)};
        const auto own = changes.prices.find(key);
        if (update.flag.empty() && sheet.isList && own != changes.prices.end() && !own->second.isList)
            update.flag = phrase("would replace the price that you pay with a list price");
        update.included = update.flag.empty();
        if (const OwnMachine* type = entryWith(newTypes, &OwnMachine::name, key.instance))
            update.newType = *type;
        refresh.prices.push_back(std::move(update));
    }
    for (const DescribedMachine& described : sheet.machines)
        addMachineUpdate(refresh, described, sheet, current);
    return refresh;
}

std::size_t applyRefresh(CatalogChanges& changes, const Refresh& refresh, const Catalog& base) {
    std::size_t count = 0;
    for (const MachineUpdate& update : refresh.machines) {
        if (update.included) {
            putMachine(changes, update.after, base);
            ++count;
        }
    }
    for (const PriceUpdate& update : refresh.prices) {
        if (update.included) {
            if (update.newType)
                putMachine(changes, *update.newType, base);
            changes.prices[update.key] = update.after;
            ++count;
        }
    }
    return count;
}

} // namespace inferplan

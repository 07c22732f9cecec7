#include "present/catalog/listings.h"

#include "core/hardware/peaks.h"
#include "core/prices/changes.h"
#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"

#include "present/prices/pricetext.h"
#include "present/report/citation.h"
#include <algorithm>
#include <set>

namespace inferplan {
namespace {

/// Fills a listing cell by cell. The first row sets the columns.
class ListingBuilder {
public:
    void startRow(const std::string& name, const std::string& region = {}) {
        m_listing.entries.emplace_back(name, region);
        m_listing.table.rows.emplace_back();
        m_listing.sortKeys.emplace_back();
    }

    void text(std::string title, std::string cell) { add({std::move(title)}, std::move(cell), std::nullopt); }

    void number(std::string title, double value) { add({std::move(title), true}, formatNumber(value), value); }

    template <class Amount, class Format>
    void amount(std::string title, std::optional<Amount> value, const Format& format) {
        add({std::move(title), true}, value ? format(*value) : std::string(noFigure),
            value ? std::optional(value->value) : std::nullopt);
    }

    void endRow(std::initializer_list<const Provenance*> provenances) {
        std::vector<std::string> unverified;
        std::vector<std::string> notes;
        std::vector<std::string> sources;
        for (const Provenance* provenance : provenances) {
            unverified.push_back(provenance->unverified);
            notes.push_back(provenance->notes);
            for (const std::string& source : provenance->sources)
                sources.push_back(phrase("Source: {}", citationOf(source)));
        }
        const std::string doubts = joined(unverified, "; ");
        if (!doubts.empty())
            m_listing.table.rows.back().front() += " *";
        m_listing.sources.push_back(
            joined({doubts.empty() ? "" : phrase("Unverified: {}", doubts), joined(notes, "\n"), joined(sources, "\n")},
                   "\n"));
    }

    [[nodiscard]] CatalogListing take(std::vector<std::string> dispensable) {
        m_listing.dispensable = std::move(dispensable);
        return std::move(m_listing);
    }

private:
    void add(Column column, std::string cell, std::optional<double> key) {
        if (m_listing.table.rows.size() == 1)
            m_listing.table.columns.push_back(std::move(column));
        m_listing.table.rows.back().push_back(std::move(cell));
        m_listing.sortKeys.back().push_back(key);
    }

    CatalogListing m_listing;
};

std::string ownMark() {
    return " " + phrase("(yours)");
}

/// A discount touches every row of its cloud, and would bury the few that the user set.
std::string markOf(const Instance& instance, const RegionPrice& price) {
    if (instance.provenance.own || !std::ranges::all_of(price.own, &OwnOrigin::isOnlyDiscounted))
        return ownMark();
    return price.own.empty() ? "" : " " + phrase("(discounted)");
}

/// The listing's own, after a note for each price of the user's.
Provenance provenanceOf(const Instance& instance, const RegionPrice& listing, const Currency& currency) {
    std::vector<std::string> notes;
    notes.reserve(listing.own.size() + 1);
    for (const OwnOrigin& own : listing.own)
        notes.push_back(phrase("{}, {}: {}", capitalised(displayName(own.pricing)), own.date, own.source));
    if (listing.region == ownRegion && !listing.own.empty()) // One cost under every pricing.
        notes = {ownPriceSource(instance, listing.own.front(), currency)};
    if (const std::string dates = priceDates(listing); !dates.empty())
        notes.push_back(phrase("Price date: {}", dates));
    notes.push_back(listing.provenance.notes);
    return {listing.provenance.sources, listing.provenance.unverified, joined(notes, "\n")};
}

void addMachineRow(ListingBuilder& builder, const Catalog& catalog, const Instance& instance, const RegionPrice& price,
                   const Currency& currency) {
    const Provider* provider = catalog.provider(instance.provider);
    builder.startRow(instance.name, price.region);
    builder.text(phrase("Type"), instance.name + markOf(instance, price));
    builder.text(phrase("Cloud"), provider ? provider->name : instance.provider);
    builder.text(phrase("Region"), price.region);
    builder.text(phrase("GPU or CPU"), chipName(instance));
    builder.number(phrase("vCPUs"), instance.vcpus);
    builder.number(phrase("Cores"), instance.physicalCores());
    builder.number(phrase("GiB"), instance.memory / gibibytes(1));
    builder.amount(phrase("Network"), std::optional(instance.networkBaseline), formatBitRate);
    const auto hourly = [&currency](DollarsPerHour each) { return formatHourly(each, currency); };
    builder.amount(phrase("On demand"), price.under(Pricing::OnDemand), hourly);
    builder.amount(phrase("Spot"), price.under(Pricing::Spot), hourly);
    builder.amount(phrase("1 year"), price.under(Pricing::OneYear), hourly);
    builder.amount(phrase("3 years"), price.under(Pricing::ThreeYears), hourly);
    builder.text(phrase("Price date"), priceDates(price));
    const Provenance ofPrices = provenanceOf(instance, price, currency);
    builder.endRow({&ofPrices, &instance.provenance});
}

} // namespace

std::string priceDates(const RegionPrice& listing) {
    std::set<std::string> dates;
    for (int index = 0; index < enumCount<Pricing>; ++index) {
        if (const auto pricing = static_cast<Pricing>(index); listing.under(pricing))
            dates.insert(listing.dateUnder(pricing));
    }
    if (dates.size() < 2)
        return dates.empty() ? "" : *dates.begin();
    return phrase("{} to {}", *dates.begin(), *dates.rbegin());
}

CatalogListing machineListing(const Catalog& catalog, const Currency& currency) {
    ListingBuilder builder;
    for (const Instance& instance : catalog.instances) {
        for (const RegionPrice& price : instance.prices)
            addMachineRow(builder, catalog, instance, price, currency);
        if (instance.prices.empty() && instance.provenance.own)
            addMachineRow(builder, catalog, instance, {}, currency);
    }
    return builder.take({phrase("Network"), phrase("Cores"), phrase("Price date"), phrase("Cloud"), phrase("GiB"),
                         phrase("3 years"), phrase("1 year")});
}

CatalogListing gpuListing(const Catalog& catalog) {
    ListingBuilder builder;
    for (const auto& gpu : catalog.gpus) {
        builder.startRow(gpu->id);
        builder.text(phrase("GPU"), gpu->name + (gpu->provenance.own ? ownMark() : ""));
        builder.text(phrase("Id"), gpu->id);
        builder.text(phrase("Architecture"), gpu->architecture);
        builder.number(phrase("SMs"), gpu->sms);
        builder.amount(phrase("Memory"), std::optional(gpu->memory), formatBytes);
        builder.amount(phrase("Bandwidth"), std::optional(gpu->bandwidth), formatBandwidth);
        for (const Precision precision : allPrecisions)
            builder.amount(displayName(precision), gpuPeak(*gpu, precision), formatFlopsRate);
        builder.endRow({&gpu->provenance});
    }
    return builder.take({phrase("Id"), phrase("SMs"), phrase("Architecture"), displayName(Precision::Bf16),
                         displayName(Precision::Tf32)});
}

CatalogListing cpuListing(const Catalog& catalog) {
    ListingBuilder builder;
    for (const auto& cpu : catalog.cpus) {
        builder.startRow(cpu->id);
        builder.text(phrase("CPU"), cpu->name + (cpu->provenance.own ? ownMark() : ""));
        builder.text(phrase("Id"), cpu->id);
        builder.number(phrase("GHz"), cpu->clock / gigahertz(1));
        builder.number(phrase("Vector bits"), cpu->vectorBits);
        for (const Precision precision : {Precision::Fp32, Precision::Bf16, Precision::Int8})
            builder.amount(phrase("{} per core", displayName(precision)), corePeak(*cpu, precision), formatFlopsRate);
        builder.text(phrase("Features"), joined(cpu->features, ", "));
        builder.endRow({&cpu->provenance});
    }
    return builder.take({phrase("Id"), phrase("Features")});
}

} // namespace inferplan

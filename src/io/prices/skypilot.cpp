// SkyPilot's vms.csv has a row for each type in each zone. For GCP, hosts and GPUs are priced in rows of their own.
#include "i18n/phrase.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/figures.h"
#include "io/prices/sheetreaders.h"

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

/// One price across the zones of a region.
struct ZonePrices {
    DollarsPerHour sum;
    int zones = 0;
    std::string doubt;

    void add(DollarsPerHour price, Pricing pricing) {
        if (pricing == Pricing::OnDemand && zones > 0 && std::abs(price / mean() - 1) > 0.01)
            doubt = phrase("its zones differ in price");
        sum += price;
        ++zones;
    }
    [[nodiscard]] DollarsPerHour mean() const { return sum / zones; }
};

/// Under the name of a type, a host or a GPU.
using RegionalPrices = std::map<PriceKey, ZonePrices>;

/// The catalog calls an N1 with attached GPUs n1-standard-8+1xT4.
std::string hostNameOf(const Instance& instance) {
    return instance.name.substr(0, instance.name.find('+'));
}

std::string acceleratorNameOf(const Instance& instance) {
    std::string chip = instance.gpu->id.substr(0, instance.gpu->id.find('-'));
    if (chip == "a100" && instance.gpu->memory > gigabytes(40))
        return chip + "-80gb";
    return chip == "h100" && mentions(instance.name, "megagpu") ? chip + "-mega" : chip;
}

class SkyPilotReader {
public:
    SkyPilotReader(TableReader& table, const Catalog& catalog, const std::string& cloud)
        : m_table(table), m_catalog(catalog), m_types(catalog), m_otherCloud(otherCloudOf(cloud)) {
        for (const Instance& instance : catalog.instances) {
            if (instance.provider == "gcp" && instance.gpu)
                m_typesOfHost[asciiLower(hostNameOf(instance))].push_back(&instance);
        }
    }

    PriceSheet read() {
        while (m_table.next()) {
            readRow();
            requireRoom(m_table, m_machines.size() + m_hosts.size() + m_gpus.size());
        }
        if (!m_sheet.newTypes.empty()) {
            m_sheet.notes.push_back(
                phrase("New types go to the cloud \"{}\". The table names no CPU and no network rate, "
                       "so a Skylake Xeon and {} Gb/s are assumed; edit a type to correct them.",
                       *m_otherCloud, otherCloudGigabits));
        }
        for (const auto& [key, prices] : m_machines)
            addQuote(key, prices.mean(), prices.doubt);
        for (const auto& [key, prices] : m_hosts) {
            for (const Instance* instance : m_typesOfHost.at(key.instance))
                addHostWithGpus(*instance, key, prices);
        }
        for (const auto& [key, prices] : m_gpus) {
            if (!m_usedGpus.contains(asciiLower(key.instance)))
                m_sheet.skipped[phrase("an accelerator with no host in both the file and the catalog")].insert(
                    key.instance);
        }
        return std::move(m_sheet);
    }

private:
    [[nodiscard]] std::size_t column(std::initializer_list<std::string_view> names) const {
        const auto found = m_table.find(names);
        if (!found)
            m_table.source().refuse(phrase("This SkyPilot table has no column for the {}.", *names.begin()));
        return *found;
    }

    [[nodiscard]] std::optional<double> numberUnder(std::optional<std::size_t> index) {
        const auto number = index ? m_table.numberIfAny(*index) : std::nullopt;
        return number ? std::optional(number->value) : std::nullopt;
    }

    /// Returns the name of the table's cloud, or nothing when it is one of the built-in clouds.
    [[nodiscard]] std::optional<std::string> otherCloudOf(std::string cloud) const {
        PriceSheet unused;
        for (TableReader rows = m_table.fromStart(); rows.next();) {
            const Instance* known = m_types.find(rows.cell(m_type), unused);
            if (known && cloud.empty())
                cloud = known->provider;
        }
        if (cloud.empty())
            cloud = cloudNamedByFile(m_table.source().origin);
        if (!isUsableName(cloud) || equalsIgnoringCase(cloud, ownProvider))
            m_table.source().refuse(phrase("Its cloud cannot be called \"{}\". Choose another name.", excerpt(cloud)));
        const auto isBuiltIn = [&](const Instance& type) {
            return !type.provenance.own && equalsIgnoringCase(type.provider, cloud);
        };
        return std::ranges::any_of(m_catalog.instances, isBuiltIn) ? std::nullopt : std::optional(cloud);
    }

    /// Returns whether the row is a new type of another cloud, whose prices it then takes.
    bool readNewType(const std::string& accelerator) {
        const std::string type(m_table.cell(m_type));
        if (!m_otherCloud || accelerator.empty() || m_catalog.instance(type))
            return false;
        const auto described =
            machineOfOtherCloud({type, accelerator, numberUnder(m_count).value_or(0), numberUnder(m_vcpus).value_or(0),
                                 numberUnder(m_memory).value_or(0)},
                                *m_otherCloud, m_catalog);
        if (!described)
            return false;
        if (!entryWith(m_sheet.newTypes, &OwnMachine::name, type))
            m_sheet.newTypes.push_back(described->machine);
        if (m_sheet.newTypes.size() > limits::maxOwnMachines)
            m_table.source().refuse(
                phrase("It has more than {} new types. Keep those that you use.", limits::maxOwnMachines));
        addRow(m_machines, type, 1, described->doubt);
        return true;
    }

    void readRow() {
        const std::string name = asciiLower(m_table.cell(m_type));
        const std::string accelerator = excerpt(m_table.cell(m_accelerator));
        if (readNewType(accelerator))
            return;
        if (name.empty()) {
            const double count = numberUnder(m_count).value_or(0);
            if (!accelerator.empty() && count >= 0.01 && count <= 1e4)
                addRow(m_gpus, accelerator, count, {});
        } else if (accelerator.empty() && m_typesOfHost.contains(name)) {
            addRow(m_hosts, name, 1, mismatchWith(*m_typesOfHost.at(name).front(), false));
        } else if (const Instance* instance = m_types.find(m_table.cell(m_type), m_sheet)) {
            addRow(m_machines, instance->name, 1, mismatchWith(*instance, true));
        }
    }

    [[nodiscard]] std::string mismatchWith(const Instance& instance, bool withGpus) {
        if (const auto vcpus = numberUnder(m_vcpus); vcpus && *vcpus != instance.vcpus)
            return phrase("listed with {:g} vCPUs, not {}", *vcpus, instance.vcpus);
        const double gpus = numberUnder(m_count).value_or(0);
        // A slice of a GPU may be listed as one.
        if (withGpus && m_count && std::ceil(gpus) != std::ceil(instance.gpuCount))
            return phrase("listed with {:g} GPUs, not {:g}", gpus, instance.gpuCount);
        return {};
    }

    void addRow(RegionalPrices& prices, const std::string& name, double count, const std::string& doubt) {
        const auto onDemand = hourlyPriceIn(m_table, m_price, hours(1));
        const auto spot = m_spot ? hourlyPriceIn(m_table, *m_spot, hours(1)) : std::nullopt;
        if (!onDemand && !spot)
            m_sheet.skipped[phrase("a row with no price")].insert(name);
        for (const auto& [pricing, price] : {std::pair(Pricing::OnDemand, onDemand), std::pair(Pricing::Spot, spot)}) {
            if (!price)
                continue;
            ZonePrices& zones = prices[{name, regionIn(m_table, m_region), pricing}];
            zones.add(*price / count, pricing);
            if (!doubt.empty())
                zones.doubt = doubt;
        }
    }

    void addHostWithGpus(const Instance& instance, const PriceKey& host, const ZonePrices& hostPrices) {
        const std::string accelerator = acceleratorNameOf(instance);
        const auto gpu = m_gpus.find({accelerator, host.region, host.pricing});
        if (gpu == m_gpus.end()) {
            m_sheet.skipped[phrase("a host in a region that has no price for its GPUs")].insert(instance.name);
            return;
        }
        m_usedGpus.insert(asciiLower(accelerator));
        std::string doubt = hostPrices.doubt.empty() ? gpu->second.doubt : hostPrices.doubt;
        const auto spot = m_gpus.find({accelerator, host.region, Pricing::Spot});
        if (spot != m_gpus.end() && gpu->second.mean() < spot->second.mean())
            doubt = phrase("its GPU is priced below the GPU's own spot price");
        addQuote({instance.name, host.region, host.pricing}, hostPrices.mean() + gpu->second.mean() * instance.gpuCount,
                 doubt);
    }

    void addQuote(const PriceKey& key, DollarsPerHour price, const std::string& doubt) {
        const double microdollars = std::round(price.value * 1e6);
        m_sheet.quotes[key] = {.perHour = {withoutRoundingNoise(microdollars / 1e6)}, .doubt = doubt};
    }

    TableReader& m_table;
    const Catalog& m_catalog;
    TypeFinder m_types;
    std::size_t m_type = column({"instance type", "instancetype"});
    std::size_t m_accelerator = column({"accelerator name", "acceleratorname"});
    std::size_t m_price = column({"price"});
    std::size_t m_region = column({"region"});
    std::optional<std::size_t> m_spot = m_table.find({"spot price", "spotprice"});
    std::optional<std::size_t> m_count = m_table.find({"accelerator count", "acceleratorcount"});
    std::optional<std::size_t> m_vcpus = m_table.find({"vcpus", "v cpus"});
    std::optional<std::size_t> m_memory = m_table.find({"memory gi b", "memory gib", "memorygib"});
    std::optional<std::string> m_otherCloud;
    std::map<std::string, std::vector<const Instance*>> m_typesOfHost;
    RegionalPrices m_machines;
    RegionalPrices m_hosts;
    RegionalPrices m_gpus; ///< Of one GPU.
    std::set<std::string> m_usedGpus;
    PriceSheet m_sheet{.kind = SheetKind::SkyPilot,
                       .isList = true,
                       .notes = {phrase("A spot price is the mean of its region's zones.")}};
};

} // namespace

bool isSkyPilotTable(const TableReader& table) {
    return table.find({"accelerator name", "acceleratorname", "accelerator count", "acceleratorcount"}).has_value();
}

PriceSheet readSkyPilotTable(TableReader& table, const Catalog& catalog, const std::string& cloud) {
    return SkyPilotReader(table, catalog, cloud).read();
}

} // namespace inferplan

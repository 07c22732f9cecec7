#include "cli/catalog/machineflags.h"

#include "cli/flags/fieldflags.h"
#include "cli/flags/marketflags.h"
#include "core/planning/edits.h"
#include "core/text/inputerror.h"
#include "core/text/shell.h"
#include "i18n/phrase.h"
#include "io/builtin/builtin.h"
#include "present/format.h"
#include "present/labels.h"
#include "present/prices/marketwarnings.h"

#include "core/scenario/currencyedits.h"
#include <algorithm>

namespace inferplan {
namespace {

constexpr Side bothSides[] = {Side::Cpu, Side::Gpu};

std::string flagFor(Side side, std::string_view setting) {
    return fmt::format("--{}-{}", nameOf(side), setting);
}

bool isAny(std::string_view value) {
    return equalsIgnoringCase(value, anyChoice);
}

class MachineFlags {
public:
    MachineFlags(const Arguments& arguments, Scenario& scenario, const Catalog& catalog, Console& console)
        : m_arguments(arguments), m_scenario(scenario), m_catalog(catalog), m_console(console) {}

    void apply() {
        setCurrency(m_scenario, currencyFrom(m_arguments, m_scenario.currency));
        applyMarket();
        applyInstance();
        for (const Side side : bothSides) {
            if (const auto name = m_arguments.text(flagFor(side, "instance")))
                setInstance(m_scenario, side, onSale(flagFor(side, "instance"), *name, side), m_catalog);
        }
        if (const auto name = m_arguments.text("--gateway"))
            scenarioField("preprocessing.gateway").edit(m_scenario, onSale("--gateway", *name, Side::Cpu));
        applyPrecisions();
        applyRuntime();
        for (const char* key : {"search.count", "cpu.count", "gpu.count"})
            applyFlagToField(m_arguments, "--count", key, m_scenario);
    }

private:
    bool sells(const Market& market, Side side, std::string_view name) const {
        return !offersIn(m_catalog, market, side, name).empty();
    }

    /// Follows a named type to the cloud and region that sell it, unless the user chose those too.
    void followInstance(Market& market, const std::string& name) const {
        const Instance& instance = *instancesNamed(name, m_catalog).front();
        if (sells(market, Side::Cpu, name) || sells(market, Side::Gpu, name) || m_arguments.has("--region") ||
            m_arguments.has("--regions") || !market.regions.empty() ||
            (m_arguments.has("--provider") && market.provider != instance.provider))
            return;
        for (const std::string& region : m_catalog.provider(instance.provider)->regions) {
            if (const Market there{instance.provider, region, market.pricing}; sells(there, sideOf(instance), name)) {
                market = there;
                return;
            }
        }
    }

    void applyMarket() {
        Market market = marketFrom(m_arguments, m_scenario.market, m_catalog);
        for (const char* flag : {"--gateway", "--cpu-instance", "--gpu-instance", "--instance"}) {
            if (const auto name = m_arguments.text(flag); name && !isAny(*name))
                followInstance(market, *name);
        }
        if (market != m_scenario.market)
            setMarket(m_scenario, market, m_catalog);
    }

    /// The catalog's spelling of a type or family that the market sells for a side.
    std::string onSale(std::string_view flag, const std::string& name, Side side) const {
        if (isAny(name))
            return std::string(anyChoice);
        const auto instances = instancesNamed(name, m_catalog);
        const Instance& first = *instances.front();
        if (sells(m_scenario.market, side, name))
            return equalsIgnoringCase(first.name, name) ? first.name : first.family;
        if (std::ranges::none_of(instances, [side](const Instance* each) { return sideOf(*each) == side; }))
            throw InputError(phrase("{} needs a {} type, and {} is not one.", flag, displayName(side), name));
        if (const std::string cause = cloudsWithoutPricing(m_scenario.market, m_catalog); !cause.empty())
            throw InputError(phrase("{} Leave out --pricing, or add prices with inferplan-cli prices.", cause));
        throw InputError(phrase("{}: the catalog has no price for {} in {}. See inferplan-cli catalog {}.", flag, name,
                                marketName(m_scenario.market, m_catalog), shellWord(name)));
    }

    void openEverything() {
        for (const Side side : bothSides) {
            setInstance(m_scenario, side, std::string(anyChoice), m_catalog);
            m_scenario.side(side).precision.reset();
        }
        m_scenario.search.instance = anyChoice;
        m_scenario.batching.automatic = true;
        m_scenario.preprocessing.placement = Placement::Cheapest;
        m_scenario.preprocessing.gateway = anyChoice;
        m_scenario.search.keepBatching = false;
        m_scenario.search.keepPreprocessing = false;
    }

    void applyInstance() {
        const auto name = m_arguments.text("--instance");
        if (!name)
            return;
        if (isAny(*name)) {
            openEverything();
            return;
        }
        const Side own = sideOf(*instancesNamed(*name, m_catalog).front());
        for (const Side side : bothSides) {
            if (side != own && !sells(m_scenario.market, side, *name))
                continue;
            m_scenario.search.instance = onSale("--instance", *name, side);
            setInstance(m_scenario, side, m_scenario.search.instance, m_catalog);
        }
    }

    std::vector<Offer> offersOf(Side side) const {
        return offersIn(m_catalog, m_scenario.market, side, m_scenario.side(side).instance);
    }

    /// Those of `wanted` that a side's machines run.
    std::vector<Precision> runnable(Side side, std::vector<Precision> wanted) const {
        const std::vector<Precision> possible = precisionsOf(offersOf(side));
        std::erase_if(wanted, [&](Precision each) { return std::ranges::find(possible, each) == possible.end(); });
        return wanted;
    }

    [[noreturn]] void refusePrecision(std::string_view flag, Side side) const {
        std::vector<std::string> names;
        for (const Precision precision : precisionsOf(offersOf(side)))
            names.emplace_back(nameOf(precision));
        const std::string& instance = m_scenario.side(side).instance;
        throw InputError(phrase("{}: {} cannot run {}, only {}.", flag,
                                isAny(instance) ? phrase("the {} fleet", displayName(side)) : instance,
                                m_arguments.text(flag).value_or(""), listed(names)));
    }

    std::vector<Precision> precisionsIn(std::string_view flag) const {
        std::vector<Precision> precisions;
        for (const std::string& name : m_arguments.list(flag)) {
            if (isAny(name))
                return SearchScope().precisions;
            if (const auto each = choiceIn<Precision>(flag, name); std::ranges::count(precisions, each) == 0)
                precisions.push_back(each);
        }
        return precisions;
    }

    void narrowPrecision(Side side, const std::vector<Precision>& wanted) {
        SideChoice& choice = m_scenario.side(side);
        if (const auto possible = runnable(side, wanted); !possible.empty()) {
            choice.precision = possible.size() == 1 ? std::optional(possible.front()) : std::nullopt;
            return;
        }
        if (m_arguments.has("--instance") && !isAny(choice.instance) && choice.instance == m_scenario.search.instance)
            refusePrecision("--precision", side);
        choice.precision = choice.precision.value_or(Precision::Fp32);
        // No CPU runs the formats of tensor cores, so only a GPU that stays behind is a surprise.
        if (side == Side::Gpu && !m_arguments.has("--gpu-precision")) {
            m_console.tell(phrase("The GPU fleet stays in {}, since it cannot run {}. Choose another --gpu-instance.",
                                  displayName(*choice.precision), displayName(wanted.front())));
        }
    }

    void applyPrecisions() {
        if (const auto wanted = precisionsIn("--precision"); !wanted.empty()) {
            m_scenario.search.precisions = wanted;
            for (const Side side : bothSides)
                narrowPrecision(side, wanted);
        }
        for (const Side side : bothSides) {
            const std::string flag = flagFor(side, "precision");
            const auto name = m_arguments.text(flag);
            if (!name)
                continue;
            auto& precision = m_scenario.side(side).precision;
            precision = isAny(*name) ? std::nullopt : m_arguments.choice<Precision>(flag);
            if (precision && runnable(side, {*precision}).empty())
                refusePrecision(flag, side);
        }
    }

    void applyRuntime() {
        const auto runtime = m_arguments.choice<Runtime>("--runtime");
        if (!runtime)
            return;
        const CurveSource curves(m_scenario.model, m_catalog, builtinCalibration());
        for (const Side side : bothSides) {
            const auto runsIt = [&](const Offer& offer) {
                const Device device{offer.instance->gpu.get(), offer.instance->cpu.get()};
                return curves.curve(device, Precision::Fp32, runtime).has_value();
            };
            if (std::ranges::any_of(offersOf(side), runsIt))
                m_scenario.side(side).runtime = runtime;
        }
    }

    const Arguments& m_arguments;
    Scenario& m_scenario;
    const Catalog& m_catalog;
    Console& m_console;
};

} // namespace

std::vector<Flag> machineFlags() {
    const std::string group = phrase("Machines");
    std::vector<Flag> flags = marketFlags();
    flags.insert(flags.end(),
                 {{"--instance", "NAME|FAMILY|any", phrase("Pin a type or family; any searches everything"), group},
                  {"--precision", choicesOf<Precision>(), phrase("The number format, or a list: fp32,fp16"), group},
                  {"--runtime", "NAME", joined({phrase("One of"), choicesOf<Runtime>()}, " "), group},
                  {"--count", "N|any", phrase("A fixed fleet of this many servers, spares included"), group}});
    for (const Side side : bothSides) {
        const std::string name = displayName(side);
        const std::string oneSide = phrase("One fleet only");
        flags.insert(flags.end(),
                     {{flagFor(side, "instance"), "NAME|FAMILY|any", phrase("The {} fleet's type", name), oneSide},
                      {flagFor(side, "precision"), "NAME|any", phrase("The {} fleet's precision", name), oneSide}});
    }
    return flags;
}

void applyMachineFlags(const Arguments& arguments, Scenario& scenario, const Catalog& catalog, Console& console) {
    MachineFlags(arguments, scenario, catalog, console).apply();
}

} // namespace inferplan

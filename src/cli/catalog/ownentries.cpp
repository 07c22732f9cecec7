#include "cli/catalog/ownentries.h"

#include "cli/flags/marketflags.h"
#include "core/planning/findings.h"
#include "core/scenario/scenario.h"
#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "io/builtin/builtin.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/catalogedits.h"
#include "io/catalog/figures.h"
#include "present/format.h"
#include "present/plan/warnings.h"

#include "core/units/currencysign.h"
#include <algorithm>

namespace inferplan {
namespace {

std::string flagOfFigure(const FigureSpec& spec) {
    std::string flag = "--" + std::string(spec.key);
    std::ranges::replace(flag, '_', '-');
    return flag;
}

void addFigureFlags(std::vector<Flag>& flags, const std::vector<FigureSpec>& specs, const std::string& group) {
    for (const FigureSpec& spec : specs) {
        const std::string help = spec.unit.empty() ? spec.label : phrase("{} ({})", spec.label, spec.unit);
        flags.push_back({flagOfFigure(spec), "N", spec.min == 0 ? phrase("{}; 0 for none", help) : help, group});
    }
}

void readFigureFlags(const Arguments& arguments, const std::vector<FigureSpec>& specs, Figures& figures) {
    for (const FigureSpec& spec : specs) {
        if (const auto value = arguments.number(flagOfFigure(spec), spec.min, spec.max))
            figures[std::string(spec.key)] = *value;
    }
}

void requireFigureFlags(const std::vector<FigureSpec>& specs, const Figures& figures, const std::string& advice) {
    std::vector<std::string> missing;
    for (const FigureSpec& spec : specs) {
        if (spec.min > 0 && !figures.contains(spec.key))
            missing.push_back(flagOfFigure(spec));
    }
    if (!missing.empty())
        throw InputError(phrase("The machine needs {}. {}", listed(std::move(missing)), advice));
}

OwnMachine startingMachine(const Arguments& arguments, const std::string& name, const CatalogChanges& changes,
                           const Catalog& catalog) {
    const Instance* existing = catalog.instance(name);
    OwnMachine machine{.name = name, .provider = std::string(ownProvider)};
    if (const OwnMachine* own = entryWith(changes.machines, &OwnMachine::name, name))
        machine = *own;
    else if (existing)
        machine = machineLike(*existing);
    if (const auto like = arguments.text("--like")) {
        const std::vector<const Instance*> models = instancesNamed(*like, catalog);
        if (models.size() > 1)
            throw InputError(phrase("--like needs one type, such as {}, not a family.", models.front()->name));
        const OwnMachine model = machineLike(*models.front());
        machine.cpu = model.cpu;
        machine.gpu = model.gpu;
        machine.figures = model.figures;
    }
    return machine;
}

template <class Chip>
OwnChip chipFrom(const Arguments& arguments, const std::string& id, const std::vector<OwnChip>& own) {
    const OwnChip* old = entryWith(own, &OwnChip::id, id);
    if (!old && !arguments.has("--like"))
        throw InputError(phrase("Name the built-in chip that {} is most like, with --like.", id));
    OwnChip chip = old ? *old : OwnChip{id, id};
    chip.like = arguments.text("--like").value_or(chip.like);
    chip.name = arguments.text("--name").value_or(chip.name);
    readFigureFlags(arguments, figureSpecs<Chip>(), chip.figures);
    return chip;
}

} // namespace

std::vector<Flag> ownEntryFlags() {
    const std::string group = "add-machine";
    std::vector<Flag> flags{{"--cpu", "ID", phrase("Its CPU"), group},
                            {"--gpu", "ID|none", phrase("Its GPU"), group},
                            {"--family", "NAME", phrase("The family that it is searched with"), group}};
    addFigureFlags(flags, figureSpecs<Instance>(), group);
    addFigureFlags(flags, figureSpecs<Ownership>(), "add-machine, owned");
    const std::string rented = "add-machine, rented";
    flags.push_back({"--provider", "NAME", phrase("Its cloud, which may be a new one"), rented});
    flags.push_back({"--usd-per-hour", "N", phrase("Its price on demand, in --region"), rented});
    addFigureFlags(flags, figureSpecs<Cpu>(), "add-cpu");
    addFigureFlags(flags, figureSpecs<Gpu>(), "add-gpu");
    return flags;
}

void addMachineFrom(const Arguments& arguments, const std::string& name, CatalogChanges& changes) {
    const Catalog catalog = applyChanges(builtinCatalog(), changes);
    OwnMachine machine = startingMachine(arguments, name, changes, catalog);
    machine.provider = arguments.text("--provider").value_or(machine.provider);
    machine.family = arguments.text("--family").value_or(machine.family);
    machine.cpu = arguments.text("--cpu").value_or(machine.cpu);
    machine.gpu = arguments.text("--gpu").value_or(machine.gpu);
    if (equalsIgnoringCase(machine.gpu, "none")) {
        machine.gpu.clear();
        machine.figures.erase("gpu_count");
    } else if (!machine.gpu.empty()) {
        machine.figures.try_emplace("gpu_count", 1);
    }
    machine.date = entryDateFrom(arguments);
    machine.source.clear();
    if (machine.cpu.empty())
        throw InputError(phrase("Give the machine's --cpu, or start from another type with --like."));
    readFigureFlags(arguments, figureSpecs<Instance>(), machine.figures);
    requireFigureFlags(figureSpecs<Instance>(), machine.figures, phrase("Or start from another type with --like."));

    if (machine.isOwned() && (arguments.has("--usd-per-hour") || arguments.has("--region")))
        throw InputError(
            phrase("--usd-per-hour and --region are for a rented machine. Name its cloud with --provider."));
    if (!machine.isOwned())
        machine.ownership.clear();
    readFigureFlags(arguments, figureSpecs<Ownership>(), machine.ownership);
    if (machine.isOwned())
        requireFigureFlags(figureSpecs<Ownership>(), machine.ownership, phrase("For a rented one, give --provider."));
    putMachine(changes, machine, builtinCatalog());
    if (const auto price = arguments.text("--usd-per-hour")) {
        const Provider* provider = catalog.provider(machine.provider);
        const std::string usual = provider ? provider->regions.front() : std::string(unnamedRegion);
        changes.prices[{machine.name, arguments.text("--region").value_or(usual)}] = {
            hourlyPriceFrom("--usd-per-hour", *price, {}), machine.date};
    }
}

void addCpuFrom(const Arguments& arguments, const std::string& id, CatalogChanges& changes) {
    putCpu(changes, chipFrom<Cpu>(arguments, id, changes.cpus), builtinCatalog());
}

void addGpuFrom(const Arguments& arguments, const std::string& id, CatalogChanges& changes) {
    putGpu(changes, chipFrom<Gpu>(arguments, id, changes.gpus), builtinCatalog());
}

std::string entryDateFrom(const Arguments& arguments) {
    std::string date = arguments.text("--date").value_or(isoDate(currentDate()));
    if (!isIsoDate(date))
        throw InputError(phrase("--date needs year-month-day, such as 2026-05-12, not \"{}\".", date));
    return date;
}

DollarsPerHour hourlyPriceFrom(std::string_view what, std::string_view value, const Currency& currency) {
    const Currency typedIn = value.starts_with('$') ? Currency{} : currency;
    if (const std::string sign = currencySign(typedIn); value.starts_with(sign))
        value.remove_prefix(sign.size());
    const double amount = numberIn(what, value, typedIn.fromDollars(limits::minPrice * hours(1)),
                                   typedIn.fromDollars(limits::maxPrice * hours(1)));
    return {withoutRoundingNoise(typedIn.toDollars(amount).value)};
}

} // namespace inferplan

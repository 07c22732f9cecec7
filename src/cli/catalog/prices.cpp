#include "cli/catalog/ownentries.h"
#include "cli/catalog/pricerefresh.h"
#include "cli/flags/marketflags.h"
#include "core/scenario/scenario.h"
#include "core/text/inputerror.h"
#include "core/text/shell.h"
#include "i18n/phrase.h"
#include "io/builtin/builtin.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/catalogedits.h"
#include "io/catalog/usercatalog.h"
#include "present/format.h"
#include "present/labels.h"
#include "present/prices/pricetext.h"

#include <nlohmann/json.hpp>

namespace inferplan {
namespace {

using PriceWords = std::span<const std::string>;

struct PriceAction {
    std::string_view name;
    std::string_view usage; ///< The words that follow it.
    std::size_t words = 0;
    std::vector<std::string> sharedFlags; ///< It also takes the flags whose heading in the help names it.

    /// Returns what it did. Null for an action that is not a plain edit.
    std::string (*edit)(PriceWords, const Arguments&, CatalogChanges&) = nullptr;
};

std::string setPriceAction(PriceWords words, const Arguments& arguments, CatalogChanges& changes) {
    const Catalog catalog = applyChanges(builtinCatalog(), changes);
    const std::vector<const Instance*> named = instancesNamed(words[0], catalog);
    const Instance& instance = *named.front();
    if (named.size() > 1)
        throw InputError(phrase("{} is a family. Name one type, such as {}.", words[0], instance.name));
    if (instance.provider == ownProvider)
        throw InputError(phrase("You own {}, so its price follows from its purchase. Use add-machine.", instance.name));
    const std::vector<std::string>& regions = catalog.provider(instance.provider)->regions;
    std::string region = arguments.text("--region").value_or(regions.front());
    if (!arguments.has("--new-region")) {
        const std::vector<std::string_view> known(regions.begin(), regions.end());
        region = regions[indexIn(phrase("Without --new-region, --region"), region, known)];
    }
    const PriceKey key{instance.name, region, arguments.choice<Pricing>("--pricing").value_or(Pricing::OnDemand)};
    const Currency currency = currencyFrom(arguments);
    const DollarsPerHour price = hourlyPriceFrom(phrase("The price"), words[1], currency);
    changes.prices[key] = {price, entryDateFrom(arguments)};
    return phrase("{} in {}, {}, now costs {}.", instance.name, region, displayName(key.pricing),
                  formatHourly(price, currency));
}

std::string discountAction(PriceWords words, const Arguments& arguments, CatalogChanges& changes) {
    const Catalog catalog = applyChanges(builtinCatalog(), changes);
    std::vector<std::string_view> clouds;
    for (const Provider& provider : catalog.providers) {
        if (provider.id != ownProvider)
            clouds.push_back(provider.id);
    }
    const std::string cloud(clouds[indexIn("discount", words[0], clouds)]);
    const bool hasSign = words[1].ends_with('%');
    const double percent =
        numberIn(phrase("The discount in percent"), words[1].substr(0, words[1].size() - (hasSign ? 1 : 0)), 0,
                 limits::maxDiscountPercent);
    if (percent > 0 && percent < 1 && !hasSign) {
        throw InputError(phrase("Write {}% or {}%, whichever you mean.", formatNumber(100 * percent, 6), words[1]));
    }
    setDiscount(changes, {cloud, percent, arguments.has("--spot-too")});
    return percent == 0 ? phrase("{} has no discount now.", cloud)
                        : phrase("{}% now comes off the list prices of {}.", formatNumber(percent, 6), cloud);
}

std::string resetAction(PriceWords words, const Arguments& arguments, CatalogChanges& changes) {
    const Catalog catalog = applyChanges(builtinCatalog(), changes);
    const std::string& name = words[0];
    const std::string region = arguments.text("--region").value_or("");
    std::size_t count = resetPrices(changes, name, region);
    for (const Instance& instance : catalog.instances) {
        if (equalsIgnoringCase(instance.provider, name) || equalsIgnoringCase(instance.family, name))
            count += resetPrices(changes, instance.name, region);
    }
    const bool discounted = region.empty() && entryWith(changes.discounts, &Discount::provider, name) != nullptr;
    if (discounted)
        setDiscount(changes, {name, 0});
    if (count == 0 && !discounted && !catalog.provider(name))
        static_cast<void>(instancesNamed(name, catalog)); // Refuses a slip in the name.
    const std::string prices = formatCount(static_cast<double>(count), phrase("price"));
    return discounted ? phrase("Dropped the discount and {}.", prices) : phrase("Dropped {}.", prices);
}

std::string removeAction(PriceWords words, const Arguments& /*arguments*/, CatalogChanges& changes) {
    if (!removeEntry(changes, words[0], builtinCatalog()))
        throw InputError(
            phrase("You have no machine, CPU or GPU named \"{}\". inferplan-cli prices lists them.", words[0]));
    return phrase("Removed {}.", words[0]);
}

template <void (*add)(const Arguments&, const std::string&, CatalogChanges&)>
std::string addAction(PriceWords words, const Arguments& arguments, CatalogChanges& changes) {
    add(arguments, words[0], changes);
    const Catalog catalog = applyChanges(builtinCatalog(), changes);
    const Instance* instance = catalog.instance(words[0]);
    if (!instance)
        return phrase("Saved {}.", words[0]);
    if (instance->prices.empty())
        return phrase("Saved {}. It is planned with once it has a price: see prices set.", instance->name);
    if (instance->provider != ownProvider)
        return phrase("Saved {}. Plan with it by --provider {}.", instance->name, shellWord(instance->provider));
    return phrase("Saved {}, at {}. Plan with it by --provider own, or beside the clouds by --provider any.",
                  instance->name, formatHourly(instance->prices.front().under(Pricing::OnDemand).value(), Currency{}));
}

std::vector<PriceAction> priceActions() {
    return {
        {"list", "", 0, {}},
        {"refresh", "FILE", 1, {"--region", "--date"}},
        {"set", "TYPE HOURLY_PRICE", 2, {"--region", "--date"}, setPriceAction},
        {"discount", "CLOUD PERCENT", 2, {}, discountAction},
        {"reset", "TYPE|FAMILY|CLOUD, or prices reset --all", 1, {"--region"}, resetAction},
        {"add-machine", "NAME", 1, {"--like", "--region", "--date"}, addAction<addMachineFrom>},
        {"add-cpu", "ID", 1, {"--like", "--name"}, addAction<addCpuFrom>},
        {"add-gpu", "ID", 1, {"--like", "--name"}, addAction<addGpuFrom>},
        {"remove", "NAME", 1, {}, removeAction},
    };
}

std::vector<Flag> priceActionFlags() {
    std::vector<Flag> flags{
        {"--region", "NAME", phrase("The region of a price; otherwise its cloud's default")},
        {"--date", "YYYY-MM-DD", phrase("The date of a price; otherwise today, or that of the file")},
        {"--like", "NAME", phrase("The type or the built-in chip that a new one starts from")},
        {"--name", "TEXT", phrase("A chip's name in reports")},
        {"--pricing", choicesOf<Pricing>(), phrase("Which of the type's prices"), "set"},
        {"--new-region", "", phrase("The catalog does not have --region yet"), "set"},
        {"--spot-too", "", phrase("It comes off spot prices too"), "discount"},
        {"--all", "", phrase("Empty your catalog: prices, discounts, machines and chips"), "reset"}};
    for (const auto& more : {currencyFlags("list, refresh, set"), priceRefreshFlags(), ownEntryFlags()})
        flags.insert(flags.end(), more.begin(), more.end());
    return flags;
}

/// Takes the action's name off the front of `words`. A file alone stands for a refresh.
PriceAction takePriceAction(std::vector<std::string>& words, const Arguments& arguments) {
    const std::vector<PriceAction> actions = priceActions();
    std::vector<std::string_view> names(actions.size());
    std::ranges::transform(actions, names.begin(), &PriceAction::name);
    if (words.empty() || words.front().find_first_of("./") != std::string::npos)
        words.insert(words.begin(), words.empty() ? "list" : "refresh");
    PriceAction action = actions[indexIn("prices", words.front(), names)];
    words.erase(words.begin());
    if (action.name == "reset" && arguments.has("--all") && words.empty()) {
        action = {
            "reset", "", 0, {"--all"}, [](PriceWords /*words*/, const Arguments& /*flags*/, CatalogChanges& changes) {
                changes = {};
                return phrase("Your catalog is empty, so plans use the built-in list prices.");
            }};
    }
    if (words.size() != action.words)
        throw InputError(phrase("Write: inferplan-cli prices {} {}", action.name, action.usage));
    for (const Flag& flag : priceActionFlags()) {
        const bool harmless = flag.name == "--apply" && action.edit != nullptr;
        const bool isItsOwn = std::ranges::count(listIn(flag.group), action.name) > 0 && flag.name != "--all";
        if (arguments.has(flag.name) && !harmless && !isItsOwn &&
            std::ranges::count(action.sharedFlags, flag.name) == 0)
            throw InputError(phrase("{} does not go with prices {}.", flag.name, action.name));
    }
    return action;
}

void printUserCatalog(const CatalogChanges& changes, const Arguments& arguments, Console& console) {
    const std::string path = userCatalogPath().string();
    const Currency currency = currencyFrom(arguments);
    if (arguments.has("--json")) {
        console.printJson({{"path", path}, {"catalog", JsonOutput::parse(userCatalogToJson(changes))}});
        return;
    }
    std::vector<Section> sections = changesSections(changes, applyChanges(builtinCatalog(), changes), currency);
    const std::string text = sections.empty() ? phrase("Your catalog is empty, so plans use the built-in list prices. "
                                                       "See inferplan-cli prices --help. Its place is:")
                                              : phrase("Your catalog is in:");
    sections.push_back({{}, {Paragraph{text}, Paragraph{path, Paragraph::Style::Code}}});
    console.print(sections);
}

ExitStatus runPrices(const Arguments& arguments, Console& console) {
    std::vector<std::string> words = arguments.texts("ACTION");
    const PriceAction action = takePriceAction(words, arguments);
    if (action.name == "refresh") {
        refreshPricesFrom(words.front(), arguments, console);
        return ExitStatus::Answer;
    }
    std::string done;
    const CatalogChanges changes =
        action.edit ? editUserCatalog([&](CatalogChanges& own) { done = action.edit(words, arguments, own); })
                    : loadUserCatalog();
    if (done.empty() || arguments.has("--json"))
        printUserCatalog(changes, arguments, console);
    else
        console.print({{{}, {Paragraph{done}}}});
    return ExitStatus::Answer;
}

} // namespace

Command pricesCommand() {
    std::vector<Flag> flags = priceActionFlags();
    flags.insert(flags.begin(),
                 {{"ACTION", "",
                   phrase("list, refresh FILE, set TYPE HOURLY_PRICE, discount CLOUD PERCENT, reset TYPE|FAMILY|CLOUD, "
                          "add-machine NAME, add-cpu ID, add-gpu ID or remove NAME"),
                   "", Flag::Use::Repeated},
                  jsonFlag()});
    return {"prices", phrase("Keep your own prices, discounts and machines"),
            "  inferplan-cli prices refresh vms.csv --apply\n"
            "  inferplan-cli prices set g4dn.xlarge 0.45 --region eu-west-1\n"
            "  inferplan-cli prices discount aws 12\n"
            "  inferplan-cli prices add-machine rack-l4 --like g6.4xlarge --purchase-usd 9000 --years 4 --watts 350 "
            "--usd-per-kwh 0.2",
            std::move(flags), runPrices};
}

} // namespace inferplan

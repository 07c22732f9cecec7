#include "cli/catalog/pricerefresh.h"

#include "cli/catalog/ownentries.h"
#include "cli/flags/answerflags.h"
#include "i18n/phrase.h"
#include "io/builtin/builtin.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/usercatalog.h"
#include "io/prices/pricefile.h"
#include "present/format.h"
#include "present/prices/pricetext.h"

#include "cli/flags/marketflags.h"
#include <nlohmann/json.hpp>

namespace inferplan {
namespace {

/// `choice` is "all", TYPE or TYPE@REGION.
void includeFlagged(Refresh& refresh, const std::string& choice) {
    bool found = equalsIgnoringCase(choice, "all");
    const auto consider = [&](auto& update, const std::string& name, const std::string& region) {
        if (!equalsIgnoringCase(choice, "all") && !equalsIgnoringCase(choice, name) &&
            !equalsIgnoringCase(choice, name + '@' + region))
            return;
        update.included = true;
        found = true;
    };
    for (PriceUpdate& update : refresh.prices)
        consider(update, update.key.instance, update.key.region);
    for (MachineUpdate& update : refresh.machines)
        consider(update, update.after.name, {});
    if (!found)
        throw InputError(phrase("--include {} matches no row. Write all, a type or TYPE@REGION.", choice));
}

JsonOutput refreshJson(const PriceSheet& sheet, const Refresh& refresh, bool applied) {
    JsonOutput json{{"kind", nameOf(sheet.kind)}, {"applied", applied}};
    const auto flagOf = [](const std::string& flag) { return flag.empty() ? JsonOutput() : JsonOutput(flag); };
    json["prices"] = JsonOutput::array();
    for (const PriceUpdate& update : refresh.prices) {
        json["prices"].push_back({{"instance", update.key.instance},
                                  {"region", update.key.region},
                                  {"pricing", nameOf(update.key.pricing)},
                                  {"old_usd_per_hour", update.before ? JsonOutput(update.before->value) : JsonOutput()},
                                  {"usd_per_hour", update.after.perHour.value},
                                  {"date", update.after.date},
                                  {"flag", flagOf(update.flag)},
                                  {"included", update.included}});
    }
    json["machines"] = JsonOutput::array();
    for (const MachineUpdate& update : refresh.machines) {
        json["machines"].push_back({{"instance", update.after.name},
                                    {"new", !update.before},
                                    {"flag", flagOf(update.flag)},
                                    {"included", update.included}});
    }
    json["skipped"] = JsonOutput::array();
    for (const auto& [reason, names] : sheet.skipped) {
        for (const std::string& name : names)
            json["skipped"].push_back({{"name", name}, {"reason", reason}});
    }
    return json;
}

Section refreshSection(const PriceSheet& sheet, const Refresh& refresh, std::optional<std::size_t> saved,
                       const Currency& currency) {
    Section section;
    if (Table table = refreshTable(refresh, currency); !table.rows.empty())
        section.blocks.emplace_back(std::move(table));
    section.blocks.emplace_back(Paragraph{refreshSummary(sheet, refresh)});
    for (const std::string& note : sheetNotes(sheet))
        section.blocks.emplace_back(Paragraph{note, Paragraph::Style::Bullet});
    const auto isLeftOut = [](const auto& update) { return !update.included; };
    const bool leftOut =
        std::ranges::any_of(refresh.prices, isLeftOut) || std::ranges::any_of(refresh.machines, isLeftOut);
    const auto isUndated = [](const auto& entry) { return entry.second.date.empty(); };
    section.blocks.emplace_back(Paragraph{joined(
        {std::ranges::any_of(sheet.quotes, isUndated) ? phrase("Undated prices count as of {} (--date).", sheet.date)
                                                      : "",
         leftOut ? phrase("Flagged rows are left out unless --include names them.") : "",
         saved ? phrase("Your catalog took {}.", formatCount(static_cast<double>(*saved), phrase("row")))
               : phrase("This is a preview: --apply saves it.")},
        " ")});
    return section;
}

} // namespace

std::vector<Flag> priceRefreshFlags() {
    const std::string group = "refresh";
    std::vector<Flag> flags{
        {"--apply", "", phrase("Save the rows that the preview takes"), group},
        {"--include", "all|TYPE[@REGION]", phrase("Take these flagged rows too"), group, Flag::Use::Repeated},
        {"--list-prices", "", phrase("The table holds list prices, which your discount comes off"), group}};
    for (const Flag& flag : answerFlags()) {
        if (flag.name == "--dates" || flag.name == "--decimal")
            flags.push_back({flag.name, flag.value, flag.help, group});
    }
    return flags;
}

void refreshPricesFrom(const std::string& path, const Arguments& arguments, Console& console) {
    const CatalogChanges own = loadUserCatalog();
    const Currency currency = currencyFrom(arguments);
    PriceSheet sheet = loadPriceSheet(path, applyChanges(builtinCatalog(), own),
                                      {answersFrom(arguments), arguments.text("--region").value_or(""),
                                       arguments.text("--provider").value_or(""), currency});
    if (arguments.has("--date"))
        sheet.date = entryDateFrom(arguments);
    sheet.isList = sheet.isList || arguments.has("--list-prices");
    Refresh refresh = previewRefresh(sheet, own, builtinCatalog());
    for (const std::string& choice : arguments.texts("--include"))
        includeFlagged(refresh, choice);
    std::optional<std::size_t> saved;
    if (arguments.has("--apply"))
        editUserCatalog([&](CatalogChanges& changes) { saved = applyRefresh(changes, refresh, builtinCatalog()); });
    if (arguments.has("--json"))
        console.printJson(refreshJson(sheet, refresh, saved.has_value()));
    else
        console.print({refreshSection(sheet, refresh, saved, currency)});
}

} // namespace inferplan

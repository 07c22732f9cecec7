#include "present/prices/pricetext.h"

#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"

#include <algorithm>

namespace inferplan {
namespace {

std::string countIfAny(std::size_t count, const std::string& noun) {
    return count == 0 ? "" : formatCount(static_cast<double>(count), noun);
}

std::string discountText(const Discount& discount, const Catalog& catalog) {
    const Provider* provider = catalog.provider(discount.provider);
    const std::string text =
        phrase("{}% off {}", formatNumber(discount.percent, 6), provider ? provider->name : discount.provider);
    return discount.includesSpot ? phrase("{} (spot included)", text) : text;
}

std::string figureText(double value, std::string_view unit) {
    return value == 0 ? phrase("none") : joined({formatNumber(value, 6), std::string(unit)}, " ");
}

Table ownChipTable(const std::vector<OwnChip>& chips) {
    Table table{{{phrase("Id")}, {phrase("Name")}, {phrase("Like")}, {phrase("Except in")}}};
    for (const OwnChip& chip : chips) {
        std::vector<std::string> figures;
        for (const auto& [key, value] : chip.figures)
            figures.push_back(key + " " + formatNumber(value, 6));
        table.rows.push_back({chip.id, chip.name, chip.like, joined(figures, ", ")});
    }
    return table;
}

Table ownMachineTable(const CatalogChanges& changes, const Catalog& catalog, const Currency& currency) {
    Table table{{{phrase("Type")}, {phrase("Cloud")}, {phrase("GPU or CPU")}, {"vCPUs", true}, {phrase("Price")}}};
    for (const OwnMachine& machine : changes.machines) {
        const Instance& instance = *catalog.instance(machine.name);
        std::string price = phrase("none yet");
        if (!instance.prices.empty()) {
            const RegionPrice& listing = instance.prices.front();
            const auto perHour = listing.under(Pricing::OnDemand);
            price = perHour ? phrase("{} ({})", formatHourly(*perHour, currency), listing.region)
                            : phrase("none on demand");
        }
        table.rows.push_back({machine.name, catalog.provider(instance.provider)->name, chipName(instance),
                              formatWhole(instance.vcpus), price});
    }
    return table;
}

Table ownPriceTable(const CatalogChanges& changes, const Catalog& catalog, const Currency& currency) {
    Table table{{{phrase("Type")},
                 {phrase("Region")},
                 {phrase("Pricing")},
                 {phrase("Price"), true},
                 {phrase("Date")},
                 {phrase("From")}}};
    for (const auto& [key, price] : changes.prices) {
        table.rows.push_back(
            {key.instance, key.region, displayName(key.pricing), formatHourly(price.perHour, currency), price.date,
             joined({price.source.empty() ? phrase("you") : price.source, price.isList ? phrase("list price") : "",
                     catalog.instance(key.instance) ? "" : phrase("unused: no such type")},
                    ", ")});
    }
    return table;
}

std::string changeText(const PriceUpdate& update) {
    if (const auto& type = update.newType)
        return phrase("new type: {} × {}", formatNumber(type->figures.at("gpu_count")), type->gpu);
    if (!update.before)
        return phrase("new");
    if (update.confirms())
        return phrase("same");
    const double change = update.after.perHour / *update.before - 1;
    return (change < 0 ? "−" : "+") + formatNumber(100 * std::abs(change), 2) + "%";
}

std::string changeText(const MachineUpdate& update) {
    const OwnMachine& after = update.after;
    std::vector<std::string> parts;
    if (!update.before) {
        const auto figure = [&](const char* key) { return formatNumber(after.figures.at(key)); };
        return joined({phrase("new: {} vCPUs of {}, {} GiB", figure("vcpus"), after.cpu, figure("memory_gib")),
                       after.gpu.empty() ? "" : figure("gpu_count") + " × " + after.gpu},
                      ", ");
    }
    if (after.gpu != update.before->gpu)
        parts.push_back(phrase("GPU: {}", after.gpu.empty() ? phrase("none") : after.gpu));
    for (const auto& [label, unit, was, now] : update.changes)
        parts.push_back(phrase("{}: {} to {}", label, figureText(was, unit), figureText(now, unit)));
    return joined(parts, "; ");
}

std::string sheetKindText(SheetKind kind) {
    if (kind == SheetKind::Table)
        return phrase("a price table");
    return kind == SheetKind::SkyPilot ? phrase("a SkyPilot catalog") : phrase("a description of AWS types");
}

} // namespace

std::string ownPriceSource(const Instance& instance, const OwnOrigin& origin, const Currency& currency) {
    const std::optional<Ownership>& server = instance.ownership;
    if (!server)
        return origin.source;
    return phrase("{}: {} over {}, {} W at {}/kWh, {} a month of upkeep", origin.source,
                  formatMoney(server->purchase, currency), formatCount(server->life / billingYear, phrase("year")),
                  formatNumber(server->power.value), formatMoney(server->perKilowattHour, currency),
                  formatMoney(server->monthlyUpkeep, currency));
}

std::string changesSummary(const CatalogChanges& changes, const Catalog& catalog) {
    std::vector<std::string> parts{countIfAny(changes.prices.size(), phrase("price")),
                                   countIfAny(changes.machines.size(), phrase("machine")),
                                   countIfAny(changes.gpus.size(), "GPU"), countIfAny(changes.cpus.size(), "CPU")};
    for (const Discount& discount : changes.discounts)
        parts.push_back(discountText(discount, catalog));
    std::erase(parts, "");
    return parts.empty() ? "" : listed(std::move(parts));
}

std::vector<Section> changesSections(const CatalogChanges& changes, const Catalog& catalog, const Currency& currency) {
    std::vector<Section> sections;
    if (!changes.discounts.empty()) {
        Section& section = sections.emplace_back(Section{phrase("Discounts")});
        for (const Discount& discount : changes.discounts)
            section.blocks.emplace_back(Paragraph{discountText(discount, catalog), Paragraph::Style::Bullet});
    }
    const auto add = [&sections](const std::string& title, Table table) {
        if (!table.rows.empty())
            sections.push_back({title, {std::move(table)}});
    };
    add(phrase("Machines"), ownMachineTable(changes, catalog, currency));
    add(phrase("GPUs"), ownChipTable(changes.gpus));
    add(phrase("CPUs"), ownChipTable(changes.cpus));
    add(phrase("Prices"), ownPriceTable(changes, catalog, currency));
    return sections;
}

Table refreshTable(const Refresh& refresh, const Currency& currency) {
    const auto useText = [](bool included) { return included ? phrase("yes") : phrase("no"); };
    Table table{{{phrase("Take")}, {phrase("Type")}, {phrase("Change")}, {phrase("Flag")}}};
    for (const MachineUpdate& update : refresh.machines)
        table.rows.push_back({useText(update.included), update.after.name, changeText(update), update.flag});
    if (refresh.prices.empty())
        return table;
    table = {{{phrase("Take")},
              {phrase("Type")},
              {phrase("Region")},
              {phrase("Pricing")},
              {phrase("Now"), true},
              {phrase("In the file"), true},
              {phrase("Change"), true},
              {phrase("Flag")}}};
    for (const PriceUpdate& update : refresh.prices) {
        table.rows.push_back({useText(update.included), update.key.instance, update.key.region,
                              displayName(update.key.pricing),
                              update.before ? formatHourly(*update.before, currency) : std::string(noFigure),
                              formatHourly(update.after.perHour, currency), changeText(update), update.flag});
    }
    return table;
}

std::string refreshSummary(const PriceSheet& sheet, const Refresh& refresh) {
    struct {
        std::size_t changed = 0;
        std::size_t added = 0;
        std::size_t same = 0;
        std::size_t flagged = 0;
    } counts{.same = refresh.unchangedMachines};
    const auto count = [&counts](const auto& update, bool same) {
        if (!update.flag.empty())
            ++counts.flagged;
        else if (same)
            ++counts.same;
        else
            ++(update.before ? counts.changed : counts.added);
    };
    for (const PriceUpdate& update : refresh.prices)
        count(update, update.confirms());
    for (const MachineUpdate& update : refresh.machines)
        count(update, false);
    return phrase("{} is {}. {}: {} changed, {} new, {} the same, {} flagged.", sheet.source, sheetKindText(sheet.kind),
                  sheet.kind == SheetKind::AwsTypes ? phrase("Types") : phrase("Prices"), counts.changed, counts.added,
                  counts.same, counts.flagged);
}

std::vector<std::string> sheetNotes(const PriceSheet& sheet) {
    constexpr std::size_t mostNamed = 6;
    std::vector<std::string> notes = sheet.notes;
    for (const auto& [reason, names] : sheet.skipped) {
        const auto shown = static_cast<std::ptrdiff_t>(std::min(names.size(), mostNamed));
        std::vector<std::string> parts(names.begin(), std::next(names.begin(), shown));
        if (names.size() > mostNamed)
            parts.push_back(phrase("{} more", names.size() - mostNamed));
        notes.push_back(phrase("Skipped ({}): {}.", reason, listed(std::move(parts))));
    }
    return notes;
}

} // namespace inferplan

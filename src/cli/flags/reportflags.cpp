#include "cli/flags/reportflags.h"

#include "cli/flags/fieldflags.h"
#include "fields/reportfields.h"
#include "i18n/phrase.h"
#include "present/format.h"

#include <algorithm>

namespace inferplan {

std::vector<Flag> withReportFlags(std::vector<Flag> own) {
    const std::string group = phrase("Report");
    const std::vector<std::string_view> names = appendixNames();
    own.push_back({"--title", "TEXT", phrase("The title; otherwise the scenario's name, or the model's"), group});
    std::ranges::move(fieldFlags("report."), std::back_inserter(own));
    own.push_back({"--appendices", "LIST|all|none",
                   phrase("What follows page one, of {}", listed({names.begin(), names.end()})), group});
    return own;
}

void applyReportFlags(const Arguments& arguments, Scenario& scenario) {
    arguments.refuseBoth("--title", "--name");
    applyFlagToField(arguments, "--title", "name", scenario);
    if (!arguments.has("--appendices"))
        return;
    const std::vector<std::string_view> names = appendixNames();
    std::vector<std::string_view> words = names;
    words.insert(words.end(), {"all", "none"});
    std::vector<std::string_view> chosen;
    std::ranges::transform(arguments.list("--appendices"), std::back_inserter(chosen),
                           [&words](const std::string& word) { return words[indexIn("--appendices", word, words)]; });
    const auto isChosen = [&chosen](std::string_view word) { return std::ranges::count(chosen, word) > 0; };
    for (const std::string_view name : names)
        appendixField(name).edit(scenario, isChosen(name) || isChosen("all"));
}

} // namespace inferplan

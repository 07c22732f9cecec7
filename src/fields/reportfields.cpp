#include "fields/reportfields.h"

#include "fields/fieldaccess.h"
#include "i18n/phrase.h"

namespace inferplan {
namespace {

constexpr std::string_view appendixPrefix = "report.appendices.";

template <auto isIncluded>
ScenarioField appendixRow(const std::string& name, const std::string& subject) {
    return {std::string(appendixPrefix) + name, member<&Scenario::report, isIncluded>(),
            phrase("appendix on {}", subject)};
}

} // namespace

std::vector<ScenarioField> reportFields() {
    return {
        {"report.author",
         member<&Scenario::report, &ReportSettings::author>(),
         phrase("author"),
         {},
         "--author",
         phrase("Who prepared the report")},
        {"report.notes",
         member<&Scenario::report, &ReportSettings::notes>(),
         phrase("notes"),
         {.max = limits::maxNotesBytes},
         "--notes",
         phrase("Your own words for the reader, as plain text")},
        appendixRow<&ReportSettings::comparison>("comparison", phrase("CPUs against GPUs")),
        appendixRow<&ReportSettings::charts>("charts", phrase("the charts")),
        appendixRow<&ReportSettings::arithmetic>("arithmetic", phrase("the arithmetic")),
        appendixRow<&ReportSettings::alternatives>("alternatives", phrase("the alternatives")),
        appendixRow<&ReportSettings::replay>("replay", phrase("the replay")),
        appendixRow<&ReportSettings::hardware>("hardware", phrase("the hardware")),
        appendixRow<&ReportSettings::assumptions>("assumptions", phrase("the assumptions")),
    };
}

std::vector<std::string_view> appendixNames() {
    std::vector<std::string_view> names;
    for (const ScenarioField& field : scenarioFields()) {
        if (field.key.starts_with(appendixPrefix))
            names.push_back(std::string_view(field.key).substr(appendixPrefix.size()));
    }
    return names;
}

const ScenarioField& appendixField(std::string_view name) {
    return scenarioField(std::string(appendixPrefix).append(name));
}

} // namespace inferplan

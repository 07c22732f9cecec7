#include "cli/flags/replayflags.h"
#include "cli/flags/reportflags.h"
#include "cli/flags/scenarioflags.h"
#include "cli/planning/planjson.h"
#include "cli/planning/replayoutput.h"
#include "i18n/phrase.h"
#include "io/builtin/builtin.h"
#include "io/files/files.h"
#include "present/plan/verdict.h"
#include "present/report/reportcontent.h"
#include "present/traffic/replaywarnings.h"
#include "report/pdfreport.h"

#include <QApplication>

#include <nlohmann/json.hpp>

namespace inferplan {
namespace {

/// Charts are widgets, which need an application but no display. Null when the program has one already.
std::unique_ptr<QApplication> offscreenApplication() {
    if (QCoreApplication::instance())
        return nullptr;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME"); // A desktop's theme would try to open the display.
    // Qt warns of a missing desktop session, which a report does not need.
    static const QtMessageHandler usual =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
            if (type != QtWarningMsg)
                usual(type, context, message);
        });
    static int count = 1;
    static char name[] = "inferplan-cli";
    static char* words[] = {name, nullptr};
    return std::make_unique<QApplication>(count, words);
}

ExitStatus runReport(const Arguments& arguments, Console& console) {
    const auto paper = arguments.choice<Paper>("--paper");
    const std::string path = arguments.text("--output").value();
    requireFolderOf(path);
    const auto [scenario, catalog] = scenarioFrom(arguments, console);
    Planner planner(catalog, builtinCalibration());
    ReplayCache replays;
    const ReportFacts facts = reportFactsOf(planner, scenario, replays, {{}, replayProgressOn(console)});
    const Overview& overview = facts.overview;

    const auto application = offscreenApplication();
    const std::string warning =
        writePdfReport(reportContent(facts, catalog, builtinCalibration()), path, paper.value_or(localPaper()));
    if (!warning.empty())
        console.tell(warning);
    if (arguments.has("--json")) {
        console.printJson({{"file", path}, {"verdict", nameOf(overview.comparison.verdict)}});
    } else {
        console.printLine(verdictText(overview.scenario, overview.comparison).headline);
        for (const Warning& miss : facts.warnings) {
            if (miss.id == replayMissId)
                console.printLine(miss.text);
        }
        console.printLine(phrase("Wrote {}", path));
    }
    return statusOf(overview.comparison, facts.alternatives.options);
}

} // namespace

Command reportCommand() {
    return {"report", phrase("Write the plan as a PDF for whoever approves the budget"),
            "  inferplan-cli report service.json -o service.pdf\n"
            "  inferplan-cli report service.json -o ask.pdf --author \"Platform team\" --appendices assumptions",
            withReplayFlags(withScenarioFlags(withReportFlags({
                {"-o,--output", "FILE.pdf", phrase("The file to write"), {}, Flag::Use::Required},
                {"--paper", choicesOf<Paper>(), phrase("The paper size; otherwise the locale's")},
                jsonFlag(),
            }))),
            runReport};
}

} // namespace inferplan

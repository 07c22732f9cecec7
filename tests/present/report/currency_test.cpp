#include "present/report/words.h"

#include <gmock/gmock.h>

namespace inferplan {
namespace {

/// Adds what wordsIn() leaves out: the titles of columns, and everything that a chart writes.
std::string everyTextIn(const std::vector<Section>& sections) {
    std::vector<std::string> texts{wordsIn(sections)};
    for (const Section& section : sections) {
        for (const Block& block : section.blocks) {
            if (const auto* table = std::get_if<Table>(&block))
                std::ranges::transform(table->columns, std::back_inserter(texts), &Column::title);
            const auto* chart = std::get_if<Chart>(&block);
            if (chart == nullptr)
                continue;
            for (const Axis& axis : {chart->x, chart->y})
                texts.insert(texts.end(), {axis.title, axis.notation == Notation::Dollars ? axis.currencySign : ""});
            std::ranges::transform(chart->markers, std::back_inserter(texts), &Marker::label);
            std::ranges::transform(chart->guides, std::back_inserter(texts), &Guide::label);
            for (const Series& series : chart->series)
                std::ranges::transform(series.points, std::back_inserter(texts), &ChartPoint::note);
        }
    }
    return joined(texts, "\n");
}

TEST(EuroReport, StatesItsRateAndHasNoDollarSign) {
    const struct {
        const char* name;
        void (*change)(Scenario&);
    } cases[] = {
        {"against today", [](Scenario& s) { s.today = {.instance = "g5.xlarge", .count = 4}; }},
        {"a commitment", [](Scenario& s) { s.market.pricing = Pricing::OneYear; }},
        {"an autoscaler", [](Scenario& s) { s.replay.autoscaler.enabled = true; }},
        {"a budget", [](Scenario& s) { s.goal = {GoalKind::Carry, 1100}; }},
        {"a deadline", [](Scenario& s) { s.goal = {.kind = GoalKind::Deadline, .items = 50e6}; }},
    };
    for (const auto& row : cases) {
        Scenario scenario = referenceWith(row.change);
        scenario.currency = {"EUR", 0.92};
        scenario.search.instance = "g4dn";
        scenario.replay.duration = hours(1);
        ReplayCache replays;
        const ReportContent content =
            reportContent(reportFactsOf(sharedPlanner(), scenario, replays), builtinCatalog(), builtinCalibration());
        const std::string text = content.subtitle + everyTextIn(content.firstPage) + everyTextIn(content.sections);
        EXPECT_THAT(text, testing::HasSubstr("0.92 EUR for one US dollar")) << row.name;
        EXPECT_THAT(text, testing::Not(testing::HasSubstr("$"))) << row.name;
    }
}

} // namespace
} // namespace inferplan

#include "present/plan/optiongroups.h"
#include "present/plan/options.h"
#include "present/plan/scenarios.h"

#include <gmock/gmock.h>

namespace inferplan {
namespace {

using testing::ElementsAre;

Option fleetCosting(double perMonth, const char* type, int count = 2, Basis basis = Basis::Estimated) {
    const Instance& instance = *builtinCatalog().instance(type);
    Option option{.side = sideOf(instance), .pools = {{{&instance, instance.priceIn("us-east-1")}, count}}};
    option.service.basis = basis;
    option.cost.perMonth = {perMonth};
    return option;
}

std::vector<Table> tablesOfOptions(const Scenario& scenario, const std::vector<Option>& options,
                                   std::size_t maxGroups) {
    std::vector<Table> tables;
    for (const Block& block : optionsSection(scenario, options, maxGroups).blocks) {
        if (const auto* table = std::get_if<Table>(&block))
            tables.push_back(*table);
    }
    return tables;
}

TEST(OptionGroups, HideCostlyFleetsAndSwarmsButNeverASidesBest) {
    const std::vector options{fleetCosting(100, "g4dn.xlarge"),
                              fleetCosting(1000, "g5.xlarge"),
                              fleetCosting(1001, "g6.xlarge"),
                              fleetCosting(5000, "c6i.8xlarge"),
                              fleetCosting(5001, "c6i.4xlarge"),
                              fleetCosting(900, "g4dn.2xlarge", 100),
                              fleetCosting(9000, "g4dn.4xlarge", 2, Basis::Reference)};
    EXPECT_THAT(absurdOptions(options), ElementsAre(false, false, true, false, true, true, false));
    EXPECT_THAT(
        absurdOptions(std::vector{fleetCosting(9000, "c6i.8xlarge", 300), fleetCosting(9100, "c6i.4xlarge", 600)}),
        ElementsAre(false, false))
        << "a large service needs many machines of any size";
}

TEST(OptionGroups, GiveOneRowToAChipAndListAServersFiguresApart) {
    const std::vector options{fleetCosting(412, "g4dn.xlarge"), fleetCosting(500, "g4dn.2xlarge"),
                              fleetCosting(600, "g6.xlarge"), fleetCosting(700, "g5.xlarge"),
                              fleetCosting(1016, "g4dn.xlarge", 3, Basis::Reference)};
    const std::vector<Table> tables = tablesOfOptions(referenceScenario(), options, 3);
    ASSERT_EQ(tables.size(), 2);
    ASSERT_EQ(tables[0].rows.size(), 1);
    EXPECT_THAT(tables[0].rows[0], testing::IsSupersetOf({"T4", "3 × g4dn.xlarge", "$1,016"}));
    ASSERT_EQ(tables[1].rows.size(), 2);
    EXPECT_THAT(tables[1].rows[0], testing::IsSupersetOf({"T4", "2 × g4dn.xlarge", "about $410", "1"}));
    EXPECT_EQ(tables[1].rows[1].front(), "L4");
}

TEST(OptionGroups, ShowARunInPlaceOfLatencyForADeadline) {
    Scenario scenario = referenceScenario();
    scenario.goal.kind = GoalKind::Deadline;
    scenario.currency = {"EUR", 0.5};
    std::vector options{fleetCosting(180, "g4dn.xlarge", 2, Basis::Measured)};
    options[0].run = {hours(5), {6}};
    EXPECT_THAT(optionsTable(scenario, options).table.rows.at(0),
                ElementsAre("T4", "FP32", "2 × g4dn.xlarge", "€3.00", "5 h", "€90.00", "measured"));
    const Chart chart = optionsScatter(scenario, options).chart;
    EXPECT_EQ(chart.series.at(0).points.at(0).x, 5);
    EXPECT_EQ(chart.series.at(0).points.at(0).y, 3);
    EXPECT_EQ(chart.y.currencySign, "€");
}

} // namespace
} // namespace inferplan

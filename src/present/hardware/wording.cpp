#include "present/hardware/wording.h"

#include "core/text/strings.h"

namespace inferplan {

Paragraph finding(const std::vector<std::string>& sentences) {
    return {joined(sentences, " "), Paragraph::Style::Body};
}

Paragraph footnote(const std::vector<std::string>& sentences) {
    return {joined(sentences, " "), Paragraph::Style::Note};
}

std::string deviceName(const Option& option) {
    const Instance& instance = option.servers().instance();
    return shortName(instance.gpu ? instance.gpu->name : instance.name);
}

std::string shortName(const std::string& name) {
    return excerpt(name, 44);
}

Chart figureChart(std::string title, Axis axis, const std::vector<FigureBar>& bars) {
    Chart chart{.title = std::move(title), .x = std::move(axis)};
    chart.x.from = 0;
    for (const FigureBar& bar : bars) {
        const auto row = static_cast<double>(chart.y.categories.size());
        chart.series.push_back({{}, bar.role, Mark::Bars, {{bar.value, row, bar.note}}});
        chart.y.categories.push_back(bar.name);
    }
    return chart;
}

Table sideColumns(const ExplainedPlan& plan, const std::vector<SideRow>& rows) {
    const std::vector<const Option*> options = plan.options();
    Table table{.columns = {Column{}}};
    for (const Option* option : options)
        table.columns.push_back({displayName(option->side) + ": " + shortName(option->servers().instance().name)});
    for (const SideRow& row : rows) {
        std::vector<std::string>& cells = table.rows.emplace_back(1, row.title);
        for (const Option* option : options)
            cells.push_back(row.cell(*option));
    }
    return table;
}

} // namespace inferplan

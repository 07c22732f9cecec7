#include "io/benchmarks/logsection.h"

#include "io/benchmarks/fields.h"
#include "io/table/numbers.h"

#include <QRegularExpression>

#include <algorithm>

namespace inferplan {
namespace {

/// trtexec's verbose lines repeat its labels with prose after them, so they come back empty.
std::string_view withoutLogPrefix(std::string_view line) {
    line = withoutBlanks(textAfter(line, "[ INFO ]").value_or(line));
    while (line.starts_with('[') && mentions(line, "]"))
        line = line.starts_with("[V]") ? "" : *textAfter(line, "]");
    return line;
}

auto labelled(LogSection::Labels labels) {
    return [labels](const std::string& line) { return hasLabel(line, labels); };
}

} // namespace

bool hasLabel(std::string_view line, LogSection::Labels labels) {
    return std::ranges::any_of(labels, [line](std::string_view label) { return line.starts_with(label); });
}

std::string_view LogSection::after(Labels labels) const {
    for (const std::string_view label : labels) {
        if (const auto line = std::ranges::find_if(lines, labelled({label})); line != lines.end())
            return *textAfter(*line, label);
    }
    return {};
}

std::optional<double> LogSection::number(Labels labels) const {
    return leadingNumber(after(labels));
}

std::optional<int> LogSection::count(Labels labels) const {
    return countAfter(after(labels), "");
}

std::string_view LogSection::lineWith(std::string_view part) const {
    const auto line = std::ranges::find_if(lines, [part](const std::string& text) { return mentions(text, part); });
    return line == lines.end() ? std::string_view() : *line;
}

LogSection LogSection::below(Labels labels) const {
    const auto heading = std::ranges::find_if(lines.rbegin(), lines.rend(), labelled(labels));
    return {std::vector(heading == lines.rend() ? lines.end() : heading.base(), lines.end())};
}

LogSection LogSection::above(Labels labels) const {
    return {std::vector(lines.begin(), std::ranges::find_if(lines, labelled(labels)))};
}

std::vector<LogSection> logSections(std::string_view text, const std::function<bool(std::string_view)>& opensSection) {
    static const QRegularExpression colourCodes(R"(\x1b\[[0-9;]*[A-Za-z])");
    const std::string log = QString::fromUtf8(text).remove(colourCodes).replace(QChar::Nbsp, u' ').toStdString();
    std::vector<LogSection> sections;
    for (text = log; !text.empty();) {
        const std::string_view line = withoutLogPrefix(takeLine(text));
        if (line.empty())
            continue;
        if (opensSection(line) || sections.empty())
            sections.emplace_back();
        sections.back().lines.emplace_back(line);
    }
    return sections;
}

} // namespace inferplan

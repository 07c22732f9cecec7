#include "present/deployment/markdown.h"

#include <algorithm>
#include <cctype>

namespace inferplan {
namespace {

std::string markdownEscaped(std::string_view text) {
    constexpr std::string_view special = "\\`*[]<>|&#~";
    std::string escaped;
    for (const char c : text) {
        // An underscore inside a word, as in a setting's name, starts no emphasis.
        const bool opensWord =
            c == '_' && (escaped.empty() || std::isalnum(static_cast<unsigned char>(escaped.back())) == 0);
        if (opensWord || special.find(c) != std::string_view::npos)
            escaped += '\\';
        escaped += static_cast<unsigned char>(c) < 0x20U ? ' ' : c;
    }
    return escaped;
}

std::string markdownRow(const std::vector<std::string>& cells) {
    std::string row = "|";
    for (const std::string& cell : cells)
        row += ' ' + markdownEscaped(cell) + " |";
    return row + '\n';
}

std::string markdownOf(const Table& table) {
    std::vector<std::string> titles;
    std::ranges::transform(table.columns, std::back_inserter(titles), &Column::title);
    std::string text = markdownRow(titles) + '|';
    for (const Column& column : table.columns)
        text += column.numeric ? "---:|" : "---|";
    text += '\n';
    for (const auto& row : table.rows)
        text += markdownRow(row);
    return text + '\n';
}

std::string markdownOf(const Paragraph& paragraph) {
    if (paragraph.style == Paragraph::Style::Code)
        return "```sh\n" + paragraph.text + "\n```\n\n";
    return (paragraph.style == Paragraph::Style::Bullet ? "- " : "") + markdownEscaped(paragraph.text) + "\n\n";
}

std::string markdownOf(const Chart& /*chart*/) {
    return {};
}

} // namespace

std::string toMarkdown(const std::string& title, const std::vector<Section>& sections) {
    std::string text = "# " + markdownEscaped(title) + "\n\n";
    for (const Section& section : sections) {
        text += "## " + markdownEscaped(section.title) + "\n\n";
        for (const Block& block : section.blocks)
            text += std::visit([](const auto& part) { return markdownOf(part); }, block);
    }
    text.pop_back();
    return text;
}

} // namespace inferplan

#pragma once

#include "io/builtin/builtin.h"
#include "present/format.h"
#include "present/plan/scenarios.h"
#include "present/report/reportcontent.h"

namespace inferplan {

/// A line for each paragraph, and for each row of a table with colons between its cells.
inline std::string wordsIn(const Section& section) {
    std::string words;
    for (const Block& block : section.blocks) {
        if (const auto* paragraph = std::get_if<Paragraph>(&block))
            words += paragraph->text + "\n";
        if (const auto* table = std::get_if<Table>(&block)) {
            for (const auto& row : table->rows)
                words += joined(row, ": ") + "\n";
        }
    }
    return words;
}

inline std::string wordsIn(const std::vector<Section>& sections) {
    std::string words;
    for (const Section& section : sections)
        words += section.title + "\n" + wordsIn(section);
    return words;
}

} // namespace inferplan

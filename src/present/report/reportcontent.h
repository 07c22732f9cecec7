#pragma once

#include "present/report/facts.h"
#include "present/section.h"

namespace inferplan {

struct ReportContent {
    std::string title;
    std::string subtitle;
    std::string footer;                  ///< On every page, beside its number.
    std::vector<Section> firstPage;      ///< These are made smaller if they need to be, and never run over.
    Section notes;                       ///< They close the first page if they fit there, and otherwise follow it.
    std::vector<std::string> signatures; ///< Each labels a line at the foot of the first page.
    std::vector<Section> sections;       ///< The appendices.
};

/// Page one, and the appendices that the scenario chooses.
[[nodiscard]] ReportContent reportContent(const ReportFacts& facts, const Catalog& catalog,
                                          const Calibration& calibration);

} // namespace inferplan

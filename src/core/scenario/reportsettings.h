#pragma once

#include <string>

namespace inferplan {

/// What the PDF holds besides its first page. Its title is the scenario's name.
struct ReportSettings {
    std::string author;
    std::string notes;
    bool comparison = true;
    bool charts = true;
    bool arithmetic = true;
    bool alternatives = true;
    bool replay = true;
    bool hardware = true;
    bool assumptions = true;

    bool operator==(const ReportSettings&) const = default;
};

} // namespace inferplan

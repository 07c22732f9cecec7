#pragma once

#include "core/units/units.h"
#include "present/section.h"

#include <iosfwd>
#include <nlohmann/json_fwd.hpp>

namespace inferplan {

using JsonOutput = nlohmann::ordered_json;

/// Where a command's answer and its messages go.
class Console {
public:
    Console(std::ostream& out, std::ostream& err) : m_out(out), m_err(err) {}

    /// As plain text, without the charts.
    void print(const std::vector<Section>& sections);
    void printLine(std::string_view text);
    void printJson(const JsonOutput& object);
    /// One line on standard error.
    void tell(std::string_view message);

private:
    std::ostream& m_out;
    std::ostream& m_err;
};

/// The number, or null when there is none.
[[nodiscard]] JsonOutput orNull(std::optional<double> number);
[[nodiscard]] JsonOutput msOrNull(std::optional<Seconds> time);

} // namespace inferplan

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace inferplan {

/// The lines that a tool printed for one run. A value is looked up by the label that starts its line, and the first
/// such line counts. Lines have lost their indentation, their colour codes and prefixes such as "[date] [I]".
struct LogSection {
    using Labels = std::initializer_list<std::string_view>;

    std::vector<std::string> lines;

    /// The text after the label, which is empty when no line has it.
    [[nodiscard]] std::string_view after(Labels labels) const;
    [[nodiscard]] std::optional<double> number(Labels labels) const;
    [[nodiscard]] std::optional<int> count(Labels labels) const;
    [[nodiscard]] std::string_view lineWith(std::string_view part) const;
    /// The lines below the last heading with this label, and those above the first.
    [[nodiscard]] LogSection below(Labels labels) const;
    [[nodiscard]] LogSection above(Labels labels) const;
};

[[nodiscard]] bool hasLabel(std::string_view line, LogSection::Labels labels);

/// Cuts a log before each line that `opensSection`, which is asked about every line in order.
[[nodiscard]] std::vector<LogSection> logSections(std::string_view text,
                                                  const std::function<bool(std::string_view)>& opensSection);

} // namespace inferplan

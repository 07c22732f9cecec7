#include "i18n/suggestion.h"

#include "core/text/strings.h"
#include "i18n/phrase.h"

#include <algorithm>
#include <numeric>

namespace inferplan {
namespace {

/// Lower case and without separators, so that "maxBatch" and "max-batch" both equal "max_batch".
std::string foldedName(std::string_view name) {
    std::string folded;
    for (const char c : name) {
        if (c != '_' && c != '-' && c != ' ')
            folded += asciiLower(c);
    }
    return folded;
}

/// Levenshtein distance, in which swapping two neighbours is one edit.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> twoBack(b.size() + 1);
    std::vector<std::size_t> previous(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        twoBack.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], twoBack[j - 2] + 1);
        }
    }
    return row.back();
}

/// Lower is nearer; empty when the two are unrelated.
std::optional<std::size_t> slipCost(std::string_view typed, std::string_view name) {
    const std::size_t edits = editDistance(typed, name);
    const std::size_t shorter = std::min(typed.size(), name.size());
    if (edits <= std::max<std::size_t>(1, shorter / 3))
        return edits;
    // A word left off or added, as in "flops" for "flops_per_item", ranks after every mistyped letter.
    constexpr std::size_t partCost = 1000;
    const bool isPart = typed.find(name) != std::string_view::npos || name.find(typed) != std::string_view::npos;
    return isPart && shorter >= 3 ? std::optional(partCost + edits) : std::nullopt;
}

} // namespace

std::optional<std::string> nearestName(std::string_view typed, const std::vector<std::string>& names) {
    constexpr std::size_t longestSlip = 100;
    if (typed.size() > longestSlip)
        return std::nullopt;
    const std::string wanted = foldedName(typed);
    std::optional<std::string> nearest;
    std::size_t minCost = std::string::npos;
    for (const std::string& name : names) {
        const auto cost = slipCost(wanted, foldedName(name));
        if (cost && *cost < minCost) {
            nearest = name;
            minCost = *cost;
        }
    }
    return nearest;
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& names) {
    if (const auto nearest = nearestName(typed, names))
        return phrase("Did you mean {}?", inQuotes(*nearest));
    if (names.empty())
        return phrase("There are none to choose from.");
    constexpr std::size_t maxListed = 16;
    std::string list;
    for (std::size_t index = 0; index < std::min(names.size(), maxListed); ++index)
        list += (index == 0 ? "" : ", ") + names[index];
    if (names.size() > maxListed)
        return phrase("The choices are {} and {} more.", list, names.size() - maxListed);
    return phrase("The choices are {}.", list);
}

std::string inQuotes(std::string_view text) {
    return '"' + excerpt(text) + '"';
}

} // namespace inferplan

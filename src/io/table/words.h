#pragma once

#include "core/text/strings.h"

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace inferplan {

/// A name taken apart, so that "Latency (ms)", "latency_ms" and "latencyMs" are alike. A slash reads as "per".
class Words {
public:
    explicit Words(std::string_view name);

    [[nodiscard]] const std::vector<std::string>& list() const { return m_words; }
    [[nodiscard]] bool hasAny(std::initializer_list<std::string_view> wanted) const;
    /// Whether the whole name is one of these, which are written as lower-case words with single spaces.
    [[nodiscard]] bool isAny(std::initializer_list<std::string_view> names) const;
    /// The word after "per", or nothing.
    [[nodiscard]] std::string_view denominator() const;

private:
    std::vector<std::string> m_words;
};

} // namespace inferplan

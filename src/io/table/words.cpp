#include "io/table/words.h"

#include <algorithm>

namespace inferplan {
namespace {

constexpr bool isBeyondAscii(char c) {
    return static_cast<unsigned char>(c) >= 0x80;
}

/// "latencyMs" has two words, but "PCIe" and "mS" have one.
bool startsCamelWord(std::string_view name, std::size_t at) {
    const auto isLower = [](char c) { return c >= 'a' && c <= 'z'; };
    return at >= 2 && asciiLower(name[at]) != name[at] && isLower(name[at - 1]) && isAsciiLetter(name[at - 2]);
}

} // namespace

Words::Words(std::string_view name) {
    std::string word;
    const auto endWord = [&] {
        if (!word.empty())
            m_words.push_back(asciiLower(word));
        word.clear();
    };
    for (std::size_t at = 0; at < name.size(); ++at) {
        const char c = name[at];
        if (name.substr(at).starts_with("\u00a0")) {
            endWord();
            ++at;
        } else if (isAsciiLetter(c) || isAsciiDigit(c) || isBeyondAscii(c)) {
            if (startsCamelWord(name, at))
                endWord();
            word += c;
        } else {
            endWord();
            if (c == '/')
                m_words.emplace_back("per");
        }
    }
    endWord();
}

bool Words::hasAny(std::initializer_list<std::string_view> wanted) const {
    return std::ranges::find_first_of(m_words, wanted) != m_words.end();
}

bool Words::isAny(std::initializer_list<std::string_view> names) const {
    std::string joined;
    for (const std::string& word : m_words)
        joined += (joined.empty() ? "" : " ") + word;
    return std::ranges::find(names, joined) != names.end();
}

std::string_view Words::denominator() const {
    const auto per = std::ranges::find(m_words, "per");
    return m_words.end() - per >= 2 ? std::string_view(*(per + 1)) : std::string_view();
}

} // namespace inferplan

#pragma once

#include <QStringList>

#include <algorithm>

namespace inferplan {

/// What the user typed into a search box. A text passes when it holds every word, in any letter case.
class WordFilter {
public:
    explicit WordFilter(const QString& typed = {}) : m_words(typed.simplified().split(u' ', Qt::SkipEmptyParts)) {}

    [[nodiscard]] bool isEmpty() const { return m_words.isEmpty(); }
    [[nodiscard]] bool passes(const QString& text) const {
        return std::ranges::all_of(m_words,
                                   [&text](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    }

private:
    QStringList m_words;
};

} // namespace inferplan

#pragma once

#include "io/files/textfile.h"
#include "io/source/question.h"

namespace inferplan {

/// A text to read, with its name for messages and what the user has said about it.
struct Source {
    std::string_view text;
    std::string origin;
    Answers answers;
    UnreadText rest; ///< What follows `text` in a long table or log. RowReader and the log reader go on into it.

    [[nodiscard]] bool hasAnswer(Doubt doubt) const { return answers.contains(doubt); }
    /// The index of the choice that the user made. Throws OpenQuestion when there is none.
    [[nodiscard]] std::size_t ask(const Question& question) const;

    [[noreturn]] void refuse(const std::string& reason) const;
    [[noreturn]] void refuse(std::size_t line, const std::string& reason) const;
};

} // namespace inferplan

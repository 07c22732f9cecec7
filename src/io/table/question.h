#pragma once

#include "core/text/inputerror.h"
#include "core/text/names.h"
#include "io/files/textfile.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace inferplan {

/// What a file can leave unsaid.
enum class Doubt { Values, Dates, Series, Decimal, TimeUnit };

template <>
struct EnumNames<Doubt> {
    static constexpr std::string_view names[] = {"values", "dates", "series", "decimal", "time-unit"};
};

using Answers = std::map<Doubt, std::string>;

struct Question {
    struct Choice {
        std::string answer; ///< It identifies the choice, and never changes.
        std::string meaning;
    };

    Doubt doubt = Doubt::Values;
    std::string text;
    std::vector<Choice> choices;
};

/// Reading cannot go on without a guess. The front end puts the question to the user.
class OpenQuestion : public InputError {
public:
    OpenQuestion(std::string_view origin, Question question);

    [[nodiscard]] const Question& question() const { return *m_question; }

private:
    std::shared_ptr<const Question> m_question; ///< Shared, so that copying the exception cannot throw.
};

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

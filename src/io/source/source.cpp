#include "io/source/source.h"

#include "core/text/strings.h"
#include "i18n/phrase.h"

#include <algorithm>

namespace inferplan {

std::size_t Source::ask(const Question& question) const {
    const auto given = answers.find(question.doubt);
    if (given == answers.end())
        throw OpenQuestion(origin, question);

    const std::string& answer = given->second;
    const auto& choices = question.choices;
    auto chosen = std::ranges::find(choices, answer, &Question::Choice::answer);
    if (chosen == choices.end()) {
        chosen = std::ranges::find_if(
            choices, [&](const Question::Choice& choice) { return equalsIgnoringCase(choice.answer, answer); });
    }
    // The names of series can be long, so any part that only one of them has will do.
    const auto hasPart = [&](const Question::Choice& choice) { return mentions(choice.answer, answer); };
    if (chosen == choices.end() && question.doubt == Doubt::Series && std::ranges::count_if(choices, hasPart) == 1)
        chosen = std::ranges::find_if(choices, hasPart);
    if (chosen != choices.end())
        return static_cast<std::size_t>(chosen - choices.begin());

    Question again = question;
    again.text = phrase("\"{}\" is not one of the choices. {}", excerpt(answer), question.text);
    throw OpenQuestion(origin, std::move(again));
}

void Source::refuse(const std::string& reason) const {
    throw InputError(phrase("{}: {}", origin, reason));
}

void Source::refuse(std::size_t line, const std::string& reason) const {
    throw InputError(phrase("{}, line {}: {}", origin, line, reason));
}

} // namespace inferplan

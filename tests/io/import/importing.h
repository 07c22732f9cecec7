#pragma once

#include "io/builtin/builtin.h"
#include "io/import/importfile.h"

namespace inferplan {

inline Imported importedText(std::string_view text, const Answers& answers = {}) {
    return importText(text, "sample", builtinCatalog(), answers);
}

/// The message with which the text is refused, or nothing.
inline std::string importRefusal(std::string_view text, const Answers& answers = {}) {
    try {
        importedText(text, answers);
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

/// What the reader asks about first.
inline std::optional<Doubt> doubtAsked(std::string_view text, const Answers& answers = {}) {
    try {
        importedText(text, answers);
    } catch (const OpenQuestion& open) {
        return open.question().doubt;
    }
    return std::nullopt;
}

} // namespace inferplan

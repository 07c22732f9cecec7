#include "i18n/phrase.h"

#include <QCoreApplication>

#include <fmt/format.h>

namespace inferplan {

std::string fillTranslated(const char* english, fmt::format_args arguments) {
    try {
        return fmt::vformat(QCoreApplication::translate("phrase", english).toStdString(), arguments);
    } catch (const fmt::format_error&) { // A translation with a mistyped placeholder must not cost the answer.
        return fmt::vformat(english, arguments);
    }
}

} // namespace inferplan

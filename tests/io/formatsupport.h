#pragma once

#include "core/text/inputerror.h"
#include "io/files/files.h"
#include "io/scenario/checks.h"
#include "support/fixtures.h"

namespace inferplan {

/// The message of the InputError that `read` throws, or "accepted".
template <class Read>
std::string refusalOf(Read read) {
    try {
        static_cast<void>(read());
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

/// A file of the first format version, with the fields that its release had.
inline std::string formatOneText(const std::string& name) {
    return readFile(fixture("format1/" + name + ".json"), limits::maxFileSize);
}

} // namespace inferplan

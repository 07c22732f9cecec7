#include "cli/console.h"

#include "cli/plaintext.h"

#include <nlohmann/json.hpp>
#include <ostream>

namespace inferplan {

void Console::print(const std::vector<Section>& sections) {
    m_out << toPlainText(sections);
}

void Console::printLine(std::string_view text) {
    m_out << withoutControlCodes(text) << '\n';
}

void Console::printJson(const JsonOutput& object) {
    m_out << object.dump(2, ' ', false, JsonOutput::error_handler_t::replace) << '\n';
}

void Console::tell(std::string_view message) {
    m_err << "inferplan-cli: " << withoutControlCodes(message) << '\n';
}

JsonOutput orNull(std::optional<double> number) {
    return number ? JsonOutput(*number) : JsonOutput(nullptr);
}

JsonOutput msOrNull(std::optional<Seconds> time) {
    return time ? JsonOutput(inMilliseconds(*time)) : nullptr;
}

} // namespace inferplan

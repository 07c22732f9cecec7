#include "io/files/textdecoding.h"

#include <QStringDecoder>
#include <uniconv.h>

#include <cstdlib>
#include <memory>

namespace inferplan {

// The libraries here go by what is valid. ICU's and uchardet's detectors go by the statistics of prose, and take short
// tables of numbers for UTF-16 or for a DOS code page.
std::string decodeText(std::string_view bytes) {
    if (bytes.empty())
        return {};
    // Qt knows UTF-16 with no mark by its first character.
    const auto first = static_cast<unsigned char>(bytes[bytes.size() > 1 && bytes[0] == '\0' ? 1 : 0]);
    if (const auto unicode = QStringConverter::encodingForData(bytes, first))
        return QString(QStringDecoder(*unicode)(bytes)).toStdString();
    std::size_t size = 0;
    const std::unique_ptr<std::uint8_t, decltype(&std::free)> text(
        u8_conv_from_encoding("autodetect_utf8", iconveh_question_mark, bytes.data(), bytes.size(), nullptr, nullptr,
                              &size),
        &std::free);
    if (!text)
        throw std::bad_alloc();
    return {text.get(), text.get() + size};
}

} // namespace inferplan

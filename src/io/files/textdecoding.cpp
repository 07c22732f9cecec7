#include "io/files/textdecoding.h"

#include <algorithm>
#include <bit>
#include <optional>

namespace inferplan {
namespace {

constexpr char32_t replacementCharacter = 0xFFFD;

bool isCharacter(char32_t code) {
    return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
}

int utf8Length(char32_t code) {
    return 1 + static_cast<int>(code > 0x7F) + static_cast<int>(code > 0x7FF) + static_cast<int>(code > 0xFFFF);
}

/// The length of the UTF-8 sequence at the start of `bytes`, or 0 when it is not a valid one.
int sequenceLength(std::string_view bytes) {
    const auto lead = static_cast<unsigned char>(bytes.front());
    if (lead < 0x80U)
        return 1;
    const int length = std::countl_one(lead);
    if (length < 2 || length > 4 || bytes.size() < static_cast<std::size_t>(length))
        return 0;
    char32_t code = lead & (0x7FU >> length);
    for (const char next : bytes.substr(1, length - 1)) {
        if ((static_cast<unsigned char>(next) & 0xC0U) != 0x80U)
            return 0;
        code = (code << 6U) | (static_cast<unsigned char>(next) & 0x3FU);
    }
    return isCharacter(code) && utf8Length(code) == length ? length : 0;
}

char32_t fromWindows1252(char byte) {
    constexpr std::u32string_view from0x80 = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
    static_assert(from0x80.size() == 0x20);
    const auto code = static_cast<unsigned char>(byte);
    return code >= 0x80U && code < 0xA0U ? from0x80[code - 0x80U] : code;
}

struct WideEncoding {
    std::size_t unitBytes = 2;
    std::endian order = std::endian::little;

    [[nodiscard]] char32_t unitAt(std::string_view bytes, std::size_t start) const {
        char32_t unit = 0;
        for (std::size_t index = 0; index < unitBytes; ++index) {
            const std::size_t place = order == std::endian::big ? index : unitBytes - 1 - index;
            unit = (unit << 8U) | static_cast<unsigned char>(bytes[start + place]);
        }
        return unit;
    }
};

std::optional<WideEncoding> wideEncodingOf(std::string_view bytes) {
    // UTF-32 goes first because its little-endian mark starts with UTF-16's.
    for (const WideEncoding encoding : {WideEncoding{4, std::endian::little}, WideEncoding{4, std::endian::big},
                                        WideEncoding{2, std::endian::little}, WideEncoding{2, std::endian::big}}) {
        if (bytes.size() >= encoding.unitBytes && encoding.unitAt(bytes, 0) == 0xFEFF)
            return encoding;
    }
    // With no mark, UTF-16 shows in the zero half of each ASCII character.
    const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 256);
    for (const WideEncoding encoding : {WideEncoding{2, std::endian::little}, WideEncoding{2, std::endian::big}}) {
        std::size_t ascii = 0;
        for (std::size_t index = 0; index < units; ++index) {
            const char32_t unit = encoding.unitAt(bytes, 2 * index);
            ascii += unit > 0 && unit < 0x80 ? 1 : 0;
        }
        if (2 * ascii > units)
            return encoding;
    }
    return std::nullopt;
}

std::string fromWide(std::string_view bytes, WideEncoding encoding) {
    std::string text;
    text.reserve(bytes.size() / encoding.unitBytes);
    for (std::size_t at = 0; at + encoding.unitBytes <= bytes.size(); at += encoding.unitBytes) {
        char32_t code = encoding.unitAt(bytes, at);
        if (encoding.unitBytes == 2 && code >= 0xD800 && code < 0xDC00 && at + 4 <= bytes.size()) {
            const char32_t low = encoding.unitAt(bytes, at + 2);
            if (low >= 0xDC00 && low <= 0xDFFF) {
                code = 0x10000 + ((code - 0xD800) << 10U) + (low - 0xDC00);
                at += 2;
            }
        }
        appendUtf8(text, isCharacter(code) ? code : replacementCharacter);
    }
    return text;
}

} // namespace

void appendUtf8(std::string& text, char32_t code) {
    constexpr char32_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    const int following = utf8Length(code) - 1;
    text += static_cast<char>(leads[following] | (code >> (6 * following)));
    for (int index = following - 1; index >= 0; --index)
        text += static_cast<char>(0x80U | ((code >> (6 * index)) & 0x3FU));
}

std::string validUtf8(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    std::size_t copied = 0;
    for (std::size_t at = 0; at < bytes.size();) {
        const int length = sequenceLength(bytes.substr(at));
        if (length == 0) {
            text += bytes.substr(copied, at - copied);
            appendUtf8(text, fromWindows1252(bytes[at]));
            copied = ++at;
        }
        at += length;
    }
    text += bytes.substr(copied);
    return text;
}

std::string decodeText(std::string_view bytes) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    const auto wide = wideEncodingOf(bytes);
    std::string text = wide ? fromWide(bytes, *wide) : validUtf8(bytes);
    if (text.starts_with(mark))
        text.erase(0, mark.size());
    return text;
}

} // namespace inferplan

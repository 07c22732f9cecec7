#include "cli/flags/photoflags.h"

#include "core/estimation/preparation.h"
#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "io/builtin/builtin.h"

#include <charconv>

namespace inferplan {
namespace {

constexpr int longestJpegSide = 65535;

std::optional<int> photoSideIn(std::string_view text) {
    int pixels = 0;
    const char* end = std::to_address(text.end());
    const bool isWhole = std::from_chars(std::to_address(text.begin()), end, pixels).ptr == end;
    return isWhole && pixels >= 1 && pixels <= longestJpegSide ? std::optional(pixels) : std::nullopt;
}

PhotoSize photoSizeIn(const std::string& given) {
    std::string text = given;
    std::erase(text, ' ');
    for (const std::string_view times : {"x", "X", "×", "*"}) {
        const std::size_t at = text.find(times);
        if (at == std::string::npos)
            continue;
        const auto width = photoSideIn(text.substr(0, at));
        const auto height = photoSideIn(text.substr(at + times.size()));
        if (width && height)
            return {*width, *height};
    }
    throw InputError(phrase("--photo-size takes a width and a height of 1 to {} pixels, such as 4032x3024, not \"{}\".",
                            longestJpegSide, given));
}

} // namespace

std::optional<Seconds> photoPreparationFrom(const Arguments& arguments) {
    arguments.refuseBoth("--photo-size", "--preprocess-ms");
    const bool isScaled = arguments.has("--scaled-decode");
    const auto size = arguments.text("--photo-size");
    if (!size && isScaled)
        throw InputError(phrase("--scaled-decode needs the photo's size. Add --photo-size."));
    if (!size)
        return std::nullopt;
    return preparationTime(photoSizeIn(*size), isScaled ? JpegDecoding::Scaled : JpegDecoding::Full,
                           builtinCalibration());
}

} // namespace inferplan

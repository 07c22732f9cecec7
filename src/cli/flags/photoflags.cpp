#include "cli/flags/photoflags.h"

#include "core/estimation/preparation.h"
#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "io/builtin/builtin.h"

#include <QRegularExpression>

#include <algorithm>

namespace inferplan {
namespace {

constexpr int longestJpegSide = 65535;

PhotoSize photoSizeIn(const std::string& given) {
    const auto sides = QRegularExpression(R"(\A(\d+)[xX×*](\d+)\z)").match(QString::fromStdString(given).remove(' '));
    const int width = sides.captured(1).toInt();
    const int height = sides.captured(2).toInt();
    if (std::min(width, height) >= 1 && std::max(width, height) <= longestJpegSide)
        return {width, height};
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

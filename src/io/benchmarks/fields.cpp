#include "io/benchmarks/fields.h"

#include "i18n/phrase.h"
#include "io/table/numbers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace inferplan {

std::optional<double> numberAfter(std::string_view text, std::string_view label) {
    const std::optional<std::string_view> rest = textAfter(text, label);
    return rest ? leadingNumber(*rest) : std::nullopt;
}

std::optional<int> countAfter(std::string_view text, std::string_view label) {
    const std::optional<double> number = numberAfter(text, label);
    return number && *number >= 1 && *number <= 1e9 ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

std::vector<int> leadingShape(std::string_view text) {
    std::vector<int> shape;
    text.remove_prefix(std::min(text.find_first_not_of("[( "), text.size()));
    while (!text.empty() && (isAsciiDigit(text.front()) || text.front() == '-' || text.front() == '?')) {
        int size = 0;
        const char* end = std::from_chars(text.data(), text.data() + text.size(), size).ptr;
        if (size < 1)
            return text.starts_with("--") ? shape : std::vector<int>();
        shape.push_back(size);
        text.remove_prefix(static_cast<std::size_t>(end - text.data()));
        text.remove_prefix(std::min(text.find_first_not_of("xX, "), text.size()));
    }
    return shape;
}

std::vector<int> shapeIn(std::string_view text) {
    std::string plain(text);
    for (std::size_t at = plain.find("×"); at != std::string::npos; at = plain.find("×", at))
        plain.replace(at, std::string_view("×").size(), "x");
    const bool onlySizes = plain.find_first_not_of("0123456789xX, []()") == std::string::npos;
    return onlySizes ? leadingShape(plain) : std::vector<int>();
}

std::string shapeText(const std::vector<int>& shape) {
    return fmt::format("{}", fmt::join(shape, "x"));
}

int nearestBatch(double items) {
    return items >= 1 ? static_cast<int>(std::min<double>(std::round(items), limits::maxBatch)) : 1;
}

bool isBatchTime(Seconds time) {
    return time >= limits::minTime && time <= limits::maxTime;
}

void addMeasurement(Benchmark& benchmark, TimedBatch measurement, const Source& source) {
    constexpr std::size_t mostMeasurements = 100'000;
    if (benchmark.measurements.size() == mostMeasurements)
        source.refuse(phrase("It has more than {} timings. Average the repeats first.", mostMeasurements));
    benchmark.measurements.push_back(std::move(measurement));
}

std::optional<Precision> precisionIn(std::string_view text) {
    // A list such as "FP32+FP16+INT8" names what a compiler may use, and it takes the narrowest where it can.
    const Words words(text);
    if (words.hasAny({"int8", "i8"}))
        return Precision::Int8;
    if (words.hasAny({"fp8", "float8"}))
        return Precision::Fp8;
    if (words.hasAny({"fp16", "f16", "float16", "half"}))
        return Precision::Fp16;
    if (words.hasAny({"bf16", "bfloat16"}))
        return Precision::Bf16;
    if (words.hasAny({"tf32"}))
        return Precision::Tf32;
    return words.hasAny({"fp32", "f32", "float32", "float"}) ? std::optional(Precision::Fp32) : std::nullopt;
}

std::optional<Runtime> runtimeIn(std::string_view text) {
    const std::string name = asciiLower(text);
    if (mentions(name, "tensorrt") || name == "trt")
        return Runtime::TensorRt;
    if (mentions(name, "torch"))
        return mentions(name, "graph") ? Runtime::PytorchCudaGraph : Runtime::PytorchEager;
    if (mentions(name, "openvino"))
        return Runtime::OpenVino;
    return mentions(name, "onnx") || name == "ort" ? std::optional(Runtime::OnnxRuntime) : std::nullopt;
}

} // namespace inferplan

#include "io/estimation/calibrationfile.h"

#include "core/text/inputerror.h"
#include "core/text/text.h"
#include "io/builtin/builtin.h"
#include "io/builtin/embedded.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace inferplan {
namespace {

constexpr int calibrationVersion = 1;

template <class Enum>
Enum enumAt(const nlohmann::json& object, const char* key) {
    const auto name = object.at(key).get<std::string>();
    if (const auto value = enumNamed<Enum>(name))
        return *value;
    throw InputError(phrase("\"{}\" is not a known {}", name, key));
}

ErrorRanges rangesAt(const nlohmann::json& object, const char* key) {
    const auto range = [&](const char* name) {
        return ErrorRange{object.at(key).at(name).at(0), object.at(key).at(name).at(1)};
    };
    return {range("layered"), range("whole_model"), range("recalibrated")};
}

PreparationConstants preparationAt(const nlohmann::json& object, const char* key) {
    return {milliseconds(object.at(key).at("fixed_ms")), milliseconds(object.at(key).at("per_megapixel_ms"))};
}

Calibration calibrationOf(const nlohmann::json& root) {
    Calibration calibration;
    for (const auto& entry : root.at("kernels")) {
        KernelConstants& constants = calibration.kernels.emplace_back();
        constants = {enumAt<KernelLibrary>(entry, "library"), enumAt<MathUnit>(entry, "unit"),
                     enumNamed<Runtime>(entry.value("only_for", "")), entry.value("fitted_points", 0)};
        for (const auto& [key, member] : kernelConstantKeys)
            constants.*member = entry.at(key);
    }
    for (const auto& entry : root.at("runtimes")) {
        RuntimeConstants& constants = calibration.runtimes.emplace_back();
        constants = {enumAt<Runtime>(entry, "runtime"), enumAt<KernelLibrary>(entry, "library"),
                     entry.value("fitted_points", 0)};
        for (const auto& [key, member] : runtimeConstantKeys)
            constants.*member = entry.at(key);
        constants.fp32Errors = rangesAt(entry, "fp32_ranges");
        constants.narrowErrors = rangesAt(entry, "narrow_ranges");
    }
    const auto& typical = root.at("typical_network");
    calibration.typicalNetwork = {typical.at("layers"), typical.at("kernels_per_layer"),
                                  typical.at("outputs_at_1_gflop"), typical.at("outputs_exponent"),
                                  typical.at("parameters_per_flop")};
    calibration.unthrottledWattsPerSmGigahertz = root.at("unthrottled_watts_per_sm_ghz");
    calibration.fullDecode = preparationAt(root, "full_decode");
    calibration.scaledDecode = preparationAt(root, "scaled_decode");
    return calibration;
}

/// Four digits are more than the measurements support, and they keep a refit's difference readable.
template <class Owner, std::size_t Count>
std::string constantsToJson(const Owner& owner, const NamedConstant<Owner> (&keys)[Count]) {
    std::string text;
    for (std::size_t index = 0; index < Count; ++index)
        text += fmt::format(",{}\"{}\": {:.4g}", index % 5 == 0 ? "\n     " : " ", keys[index].key,
                            owner.*keys[index].member);
    return text;
}

std::string entryToJson(const KernelConstants& constants) {
    const std::string onlyFor =
        constants.onlyFor ? fmt::format(R"( "only_for": "{}",)", nameOf(*constants.onlyFor)) : "";
    return fmt::format(R"({{"library": "{}", "unit": "{}",{} "fitted_points": {}{}}})", nameOf(constants.library),
                       nameOf(constants.unit), onlyFor, constants.fittedPoints,
                       constantsToJson(constants, kernelConstantKeys));
}

std::string entryToJson(const ErrorRanges& ranges) {
    const auto spell = [](ErrorRange range) { return fmt::format("[{:.3g}, {:.3g}]", range.low, range.high); };
    return fmt::format(R"({{"layered": {}, "whole_model": {}, "recalibrated": {}}})", spell(ranges.layered),
                       spell(ranges.wholeModel), spell(ranges.recalibrated));
}

std::string entryToJson(const RuntimeConstants& constants) {
    return fmt::format(R"({{"runtime": "{}", "library": "{}", "fitted_points": {}{},
     "fp32_ranges": {},
     "narrow_ranges": {}}})",
                       nameOf(constants.runtime), nameOf(constants.library), constants.fittedPoints,
                       constantsToJson(constants, runtimeConstantKeys), entryToJson(constants.fp32Errors),
                       entryToJson(constants.narrowErrors));
}

std::string entryToJson(const PreparationConstants& line) {
    return fmt::format(R"({{"fixed_ms": {:.4g}, "per_megapixel_ms": {:.4g}}})", inMilliseconds(line.fixed),
                       inMilliseconds(line.perMegapixel));
}

template <class Entry>
std::string entriesToJson(const std::vector<Entry>& entries) {
    std::string text;
    for (const Entry& entry : entries)
        text += (text.empty() ? "[\n    " : ",\n    ") + entryToJson(entry);
    return text + "\n  ]";
}

} // namespace

Calibration parseCalibration(std::string_view text, std::string_view origin) {
    try {
        const auto root = nlohmann::json::parse(text, nullptr, true, true);
        if (root.at("format_version") != calibrationVersion)
            throw InputError(phrase("only version {} can be read", calibrationVersion));
        return calibrationOf(root);
    } catch (const std::exception& error) {
        throw InputError(phrase("{}: {}", origin, error.what()));
    }
}

std::string calibrationToJson(const Calibration& calibration) {
    const TypicalNetwork& typical = calibration.typicalNetwork;
    return fmt::format(R"({{
  "format_version": {},
  "kernels": {},
  "runtimes": {},
  "typical_network": {{"layers": {}, "kernels_per_layer": {}, "outputs_at_1_gflop": {:.4g},
    "outputs_exponent": {:.4g}, "parameters_per_flop": {:.4g}}},
  "unthrottled_watts_per_sm_ghz": {:.4g},
  "full_decode": {},
  "scaled_decode": {}
}}
)",
                       calibrationVersion, entriesToJson(calibration.kernels), entriesToJson(calibration.runtimes),
                       typical.layers, typical.kernelsPerLayer, typical.outputsAtOneGigaflop, typical.outputsExponent,
                       typical.parametersPerFlop, calibration.unthrottledWattsPerSmGigahertz,
                       entryToJson(calibration.fullDecode), entryToJson(calibration.scaledDecode));
}

const Calibration& builtinCalibration() {
    static const Calibration calibration = [] {
        constexpr std::string_view path = "calibration.json";
        return parseCalibration(std::ranges::find(embeddedFiles(), path, &EmbeddedFile::path)->content, path);
    }();
    return calibration;
}

} // namespace inferplan

#pragma once

#include "io/import/importfile.h"

#include <set>

namespace inferplan {

/// What a profile needs and a file may not say.
enum class Detail { Batch, Device, Cores, Precision, Shape };

template <>
struct EnumNames<Detail> {
    static constexpr std::string_view names[] = {"batch", "device", "cores", "precision", "shape"};
};

/// What the user says about the benchmarks. Each fills in or corrects what the files say, or picks among several.
struct RunDetails {
    std::vector<int> batches; ///< For the timings that state none, in order.
    std::string device;
    std::optional<int> cores;
    std::optional<Precision> precision;
    std::optional<Runtime> runtime;
    std::optional<std::string> modelName;
    std::vector<int> inputShape; ///< It is used for a model whose files give none.
};

/// The timings of one device, precision and runtime, from any number of files.
struct MeasuredCurve {
    RunSetup setup; ///< Its device is the catalog's name when `knownDevice`.
    bool knownDevice = false;
    std::vector<TimedBatch> measurements; ///< Those whose batch is known, from the smallest.
    std::vector<std::string> files;

    /// Empty while no batch is known.
    [[nodiscard]] std::optional<BatchCurve> curve() const;
};

struct UnbatchedTiming {
    std::string file;
    Seconds time;
    std::optional<int> likelyBatch;
};

struct MeasuredCurves {
    std::vector<MeasuredCurve> curves;
    std::vector<UnbatchedTiming> unbatched; ///< Those that `RunDetails::batches` is for, whether or not it is given.
    std::set<Detail> lacks;
    std::vector<std::string> notes;

    /// The curves that have a point, each with its device's full name.
    [[nodiscard]] std::vector<CurveOfSetup> toShow(const Catalog& catalog) const;
};

/// Merges the benchmarks among the files. Throws InputError for details that cannot be right.
[[nodiscard]] MeasuredCurves mergeBenchmarks(std::span<const Imported> files, const RunDetails& details,
                                             const Catalog& catalog);

} // namespace inferplan

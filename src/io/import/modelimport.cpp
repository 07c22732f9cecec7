#include "io/import/modelimport.h"

#include "core/estimation/curvesource.h"
#include "core/text/text.h"
#include "io/benchmarks/fields.h"
#include "io/builtin/builtin.h"
#include "io/llm/hfconfig.h"
#include "io/scenario/checks.h"
#include "io/table/words.h"

#include <algorithm>

namespace inferplan {
namespace {

const Imported* modelFileAmong(std::span<const Imported> files) {
    const Imported* model = nullptr;
    for (const Imported& file : files) {
        if (file.as<LanguageModel>())
            throw InputError(noFleetForTokenStreams(file.origin));
        if (!file.describesModel())
            throw InputError(
                phrase("{}: This {} is not a model or a benchmark.", file.origin, formatName(file.format)));
        if (file.as<Benchmark>())
            continue;
        if (model)
            throw InputError(phrase("{} and {} are both models. Import one at a time.", model->origin, file.origin));
        model = &file;
    }
    return model;
}

void takeOnnxModel(const OnnxModel& onnx, ModelImport& model) {
    model.profile = onnx.profile;
    model.openInput = onnx.needsShape;
    model.uncounted = onnx.uncounted;
    std::vector<std::string>& notes = model.measured.notes;
    notes.insert(notes.begin(), onnx.warnings.begin(), onnx.warnings.end());
    if (onnx.needsShape)
        model.measured.lacks.insert(Detail::Shape);
}

std::string filesOf(const MeasuredCurve& curve) {
    constexpr std::size_t mostNamed = 4;
    std::string names = curve.files.front();
    for (std::size_t index = 1; index < std::min(curve.files.size(), mostNamed); ++index)
        names += ", " + curve.files[index];
    return curve.files.size() > mostNamed ? phrase("{} and {} more", names, curve.files.size() - mostNamed) : names;
}

ModelProfile profileOfBenchmarks(const MeasuredCurve& first) {
    ModelProfile profile;
    profile.name = first.setup.model;
    if (profile.name.empty())
        profile.name = std::filesystem::path(first.files.front()).stem().string();
    profile.inputShape = first.setup.inputShape;
    profile.item = itemOfShape(profile.inputShape);
    profile.source = filesOf(first);
    return profile;
}

/// The user's earlier points for the same setup stay, unless that batch was measured again. Other timings give way.
Timing addTiming(ModelProfile& profile, Timing timing, bool builtIn) {
    const auto sameSetup = [&timing](const Timing& other) {
        return other.device == timing.device && other.cores == timing.cores && other.precision == timing.precision &&
               (other.runtime == timing.runtime || !timing.runtime || !other.runtime);
    };
    const auto earlier = std::ranges::find_if(profile.timings, sameSetup);
    if (earlier != profile.timings.end() && !builtIn && earlier->basis == Basis::Measured &&
        earlier->runtime == timing.runtime && earlier->includesTransfers == timing.includesTransfers) {
        std::vector<BatchPoint> points = timing.curve.points();
        for (const BatchPoint& point : earlier->curve.points()) {
            if (std::ranges::find(points, point.batch, &BatchPoint::batch) == points.end())
                points.push_back(point);
        }
        if (points.size() > timing.curve.points().size() && !mentions(timing.source, earlier->source))
            timing.source = earlier->source + ", " + timing.source;
        timing.curve = BatchCurve::fromPoints(std::move(points));
    }
    std::erase_if(profile.timings, sameSetup);
    profile.timings.insert(profile.timings.begin(), timing);
    return timing;
}

void addMeasuredCurves(ModelImport& model) {
    ModelProfile& profile = model.profile;
    const bool builtIn = !profile.id.empty();
    for (const MeasuredCurve& measured : model.measured.curves) {
        const RunSetup& setup = measured.setup;
        if (!setup.inputShape.empty() && !profile.inputShape.empty() && setup.inputShape != profile.inputShape) {
            model.measured.notes.push_back(phrase("The benchmark's input is {}, but {} takes {}. Check that they are "
                                                  "one model.",
                                                  shapeText(setup.inputShape), profile.name,
                                                  shapeText(profile.inputShape)));
        }
        if (!model.measured.lacks.empty())
            continue;
        profile.id.clear();
        model.timings.push_back(addTiming(profile,
                                          {.device = setup.device,
                                           .cores = setup.side == Side::Cpu ? *setup.cores : 1,
                                           .precision = *setup.precision,
                                           .runtime = setup.runtime,
                                           .includesTransfers = setup.includesTransfers,
                                           .curve = *measured.curve(),
                                           .source = filesOf(measured)},
                                          builtIn));
    }
}

/// A wrong device or model is easily picked, and a timing recalibrates the estimates for every other device.
void noteImplausibleTimings(ModelImport& model, const Catalog& catalog) {
    constexpr double plausibleFactor = 5;
    for (const Timing& timing : model.timings) {
        if (!isDeployable(timing, catalog)) {
            model.measured.notes.push_back(phrase("Current TensorRT does not run on {}, so plans use another runtime "
                                                  "there, and these timings only correct its estimates.",
                                                  timing.device));
        }
        const double ratio = ratioToEstimate(timing, model.profile, catalog, builtinCalibration()).value_or(1);
        if (ratio <= plausibleFactor && ratio >= 1 / plausibleFactor)
            continue;
        model.measured.notes.push_back(
            phrase("The timings on {} are {:.0f} times {} than the model's work suggests. Check the model, the device "
                   "and the batch sizes, since they also correct the estimates for other machines.",
                   timing.device, std::max(ratio, 1 / ratio), ratio > 1 ? phrase("slower") : phrase("faster")));
    }
}

bool isClassical(const Imported* modelFile, const ModelProfile* base) {
    if (!modelFile)
        return base != nullptr && base->classical;
    const auto* onnx = modelFile->as<OnnxModel>();
    return onnx ? onnx->profile.classical : modelFile->as<ModelProfile>()->classical;
}

std::string askForBatch(const std::vector<UnbatchedTiming>& unbatched) {
    if (unbatched.size() > 1)
        return phrase("the batch of each of {} timings, in order: --batch N,N,...", unbatched.size());
    const UnbatchedTiming& timing = unbatched.front();
    const std::string request = phrase("the batch that took {:.6g} ms: --batch N", inMilliseconds(timing.time));
    return timing.likelyBatch ? phrase("{} (probably {})", request, *timing.likelyBatch) : request;
}

std::string askForOne(Detail detail, const ModelImport& model) {
    switch (detail) {
    case Detail::Batch:
        return askForBatch(model.measured.unbatched);
    case Detail::Device: {
        const auto unknown = std::ranges::find(model.measured.curves, false, &MeasuredCurve::knownDevice);
        const std::string request = phrase("the device: --device with a GPU such as t4 or an instance type");
        return unknown->setup.device.empty()
                   ? request
                   : phrase("{} (the catalog has no \"{}\")", request, excerpt(unknown->setup.device));
    }
    case Detail::Cores:
        return phrase("the physical cores that one batch ran on: --cores N");
    case Detail::Precision:
        return phrase("the precision: --precision fp32, fp16, int8 or another");
    case Detail::Shape:
        break;
    }
    if (model.openInput->isSequence)
        return phrase("the sequence length in tokens: --shape {}, for example", model.openInput->example);
    return phrase("the shape of the input \"{}\": --shape {}, for example", model.openInput->name,
                  model.openInput->example);
}

} // namespace

ModelImport assembleModel(std::span<const Imported> files, const RunDetails& details, const Catalog& catalog,
                          const ModelProfile* base) {
    const Imported* modelFile = modelFileAmong(files);
    RunDetails known = details;
    if (isClassical(modelFile, base))
        known.precision = details.precision.value_or(Precision::Fp32);
    ModelImport model{.measured = mergeBenchmarks(files, known, catalog)};
    if (modelFile && modelFile->as<OnnxModel>())
        takeOnnxModel(*modelFile->as<OnnxModel>(), model);
    else if (modelFile)
        model.profile = *modelFile->as<ModelProfile>();
    else if (base)
        model.profile = *base;
    else if (!model.measured.curves.empty())
        model.profile = profileOfBenchmarks(model.measured.curves.front());
    addMeasuredCurves(model);
    noteImplausibleTimings(model, catalog);
    if (model.profile.classical)
        checkProfile(model.profile, catalog);
    if (model.profile.classical && model.profile.timings.empty() && model.measured.curves.empty()) {
        model.measured.notes.push_back(phrase("Trees and other classical models run on CPUs and are planned from "
                                              "timings. Time it with onnxruntime_perf_test on one core, and import "
                                              "the log with it."));
    }
    return model;
}

std::string askFor(const std::set<Detail>& lacks, const ModelImport& model) {
    std::string message = phrase("To plan with it, also give");
    for (const Detail detail : lacks)
        message += "\n  " + askForOne(detail, model);
    return message;
}

ModelImport importModel(const std::filesystem::path& path, const Catalog& catalog, const ImportHints& hints) {
    const Imported file = importFile(path, catalog, hints);
    ModelImport model = assembleModel({&file, 1}, {}, catalog);
    if (model.measured.lacks == std::set{Detail::Shape})
        throw InputError(phrase("{}: {}", file.origin, askFor(model.measured.lacks, model)));
    if (!model.measured.lacks.empty()) {
        throw InputError(
            phrase("{}: {}\nGive that to \"inferplan-cli import\" with -o PROFILE, and plan with the profile.",
                   file.origin, askFor(model.measured.lacks, model)));
    }
    return model;
}

BatchCurve importCurve(const std::filesystem::path& path, const Catalog& catalog, const Answers& answers) {
    const Imported file = importFile(path, catalog, {answers});
    const ModelImport model = assembleModel({&file, 1}, {}, catalog);
    if (model.measured.lacks.contains(Detail::Batch)) {
        throw InputError(phrase("{}: It does not state its batch. Make a profile of it with \"inferplan-cli import\" "
                                "and --batch.",
                                file.origin));
    }
    const std::size_t curves = file.as<Benchmark>() ? model.measured.curves.size() : model.profile.timings.size();
    if (curves != 1) {
        throw InputError(phrase("{}: It holds {} curves of batch times, and one is needed, such as a table of "
                                "batch,latency_ms.",
                                file.origin, curves));
    }
    return file.as<Benchmark>() ? *model.measured.curves.front().curve() : model.profile.timings.front().curve;
}

} // namespace inferplan

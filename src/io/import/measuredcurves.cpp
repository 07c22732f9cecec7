#include "io/import/measuredcurves.h"

#include "core/estimation/device.h"
#include "core/text/strings.h"
#include "i18n/phrase.h"
#include "io/import/crosschecks.h"
#include "io/import/devices.h"

#include <algorithm>

namespace inferplan {
namespace {

std::vector<TimedBatch> measurementsIn(std::span<const Imported> files, const Catalog& catalog,
                                       std::vector<std::string>& notes) {
    std::vector<TimedBatch> all;
    std::map<std::string, std::string> devices;
    for (const Imported& file : files) {
        const auto* benchmark = file.as<Benchmark>();
        if (!benchmark)
            continue;
        for (TimedBatch measurement : benchmark->measurements) {
            std::string& device = measurement.setup.device;
            if (device.empty() && catalog.gpu(measurement.variant)) // A column may be named after its GPU.
                device = measurement.variant;
            if (!devices.contains(device))
                devices[device] = deviceCalled(device, catalog).value_or(device);
            device = devices[device];
            measurement.file = std::filesystem::path(file.origin).filename().string();
            all.push_back(std::move(measurement));
        }
        for (const std::string& note : benchmark->notes)
            addNote(notes, note);
    }
    return all;
}

/// Where the files agree or say nothing, all take the user's value, or else the one stated. Where they state several,
/// the user's value picks among them. Returns the files' value where the user's replaced it.
template <class Value>
Value settle(std::vector<TimedBatch>& all, Value RunSetup::* field, const Value& given, std::string_view what) {
    std::set<Value> stated;
    for (const TimedBatch& timed : all)
        stated.insert(timed.setup.*field);
    const bool anyUnstated = stated.erase(Value{}) > 0;
    if (stated.size() <= 1) {
        const Value value = given != Value{} || stated.empty() ? given : *stated.begin();
        for (TimedBatch& timed : all)
            timed.setup.*field = value;
        return stated.empty() || stated.contains(value) ? Value{} : *stated.begin();
    }
    if (given == Value{})
        return {};
    if (!anyUnstated && !stated.contains(given))
        throw InputError(phrase("The timings differ in their {}, and none has the one that you gave.", what));
    for (TimedBatch& timed : all) {
        if (timed.setup.*field == Value{})
            timed.setup.*field = given;
    }
    std::erase_if(all, [&](const TimedBatch& timed) { return timed.setup.*field != given; });
    return {};
}

void settleSetups(std::vector<TimedBatch>& all, const RunDetails& details, const std::string& device,
                  const Catalog& catalog, std::vector<std::string>& notes) {
    const auto noteCorrection = [&notes](const std::string& what, const auto& theirs, const auto& yours) {
        notes.push_back(phrase("The benchmark states the {} as {}, but {} is used, as you gave.", what, theirs, yours));
    };
    const auto checkPrecisions = [&] {
        for (TimedBatch& timed : all)
            checkPrecision(timed, catalog, notes);
    };
    const std::string stated = settle(all, &RunSetup::device, device, phrase("device"));
    // A GPU and an instance type that has it are the same device.
    const std::optional<Device> chip = deviceOfTiming({.device = stated}, catalog);
    const std::optional<Device> given = deviceOfTiming({.device = device}, catalog);
    if (chip && (chip->gpu != given->gpu || (!chip->gpu && chip->cpu != given->cpu)))
        noteCorrection(phrase("device"), stated, device);
    if (details.precision != Precision::Fp32) // What really ran is passed on to the files that state no precision.
        checkPrecisions();
    if (const auto precision = settle(all, &RunSetup::precision, details.precision, phrase("precision")))
        noteCorrection(phrase("precision"), nameOf(*precision), nameOf(*details.precision));
    checkPrecisions();
    if (const auto runtime = settle(all, &RunSetup::runtime, details.runtime, phrase("runtime")))
        noteCorrection(phrase("runtime"), nameOf(*runtime), nameOf(*details.runtime));
    if (const auto cores = settle(all, &RunSetup::cores, details.cores, phrase("number of cores")))
        noteCorrection(phrase("number of cores"), *cores, *details.cores);
}

void giveBatches(std::vector<TimedBatch>& all, const std::vector<int>& batches, MeasuredCurves& merged) {
    for (TimedBatch& measurement : all) {
        if (measurement.batch)
            continue;
        merged.unbatched.push_back({measurement.file, measurement.time,
                                    measurement.impliedBatch ? measurement.impliedBatch : measurement.likelyBatch});
        if (merged.unbatched.size() > batches.size())
            continue;
        measurement.batch = batches[merged.unbatched.size() - 1];
        if (measurement.timeIsPerItem)
            measurement.time = std::min(measurement.time * *measurement.batch, limits::maxTime);
    }
    if (batches.empty() && !merged.unbatched.empty())
        merged.lacks.insert(Detail::Batch);
    else if (merged.unbatched.empty() && !batches.empty())
        merged.notes.push_back(phrase("Every timing states its batch, so the batch that you gave is not used."));
    else if (batches.size() != merged.unbatched.size()) {
        throw InputError(phrase("Give one batch for each timing that states none, in order: {} in all, not {}.",
                                merged.unbatched.size(), batches.size()));
    }
}

void addToItsCurve(std::vector<MeasuredCurve>& curves, TimedBatch timed) {
    constexpr std::size_t mostCurves = 500;
    const RunSetup& setup = timed.setup;
    const auto key = [](const RunSetup& s) { return std::tie(s.device, s.cores, s.precision, s.runtime); };
    auto curve = std::ranges::find_if(curves, [&](const MeasuredCurve& c) { return key(c.setup) == key(setup); });
    if (curve == curves.end())
        curve = curves.insert(curve, {.setup = setup});
    if (curves.size() > mostCurves)
        throw InputError(phrase("The timings are of more than {} setups. Keep those that you plan with.", mostCurves));

    // If only some times include the copies, counting them twice there errs on the safe side.
    curve->setup.includesTransfers = curve->setup.includesTransfers && setup.includesTransfers;
    curve->setup.side = curve->setup.side ? curve->setup.side : setup.side;
    if (curve->setup.inputShape.empty())
        curve->setup.inputShape = setup.inputShape;
    if (std::ranges::find(curve->files, timed.file) == curve->files.end())
        curve->files.push_back(timed.file);
    if (timed.batch)
        curve->measurements.push_back(std::move(timed));
}

void checkDevice(MeasuredCurve& curve, const Catalog& catalog, std::set<Detail>& lacks) {
    RunSetup& setup = curve.setup;
    curve.knownDevice = deviceCalled(setup.device, catalog).has_value();
    if (curve.knownDevice) {
        const Side side = sideOfDevice(setup.device, catalog);
        if (setup.runtime == Runtime::TensorRt || setup.runtime == Runtime::PytorchCudaGraph)
            setup.side = Side::Gpu;
        if (setup.side.value_or(side) != side) {
            throw InputError(side == Side::Gpu
                                 ? phrase("This benchmark ran on a CPU, but {} means a GPU.", setup.device)
                                 : phrase("This benchmark ran on a GPU, but {} means a CPU.", setup.device));
        }
        setup.side = side;
        setup.includesTransfers = setup.includesTransfers && side == Side::Gpu;
    } else {
        lacks.insert(Detail::Device);
    }
    if (!setup.precision)
        lacks.insert(Detail::Precision);
    if (setup.side == Side::Cpu && !setup.cores)
        lacks.insert(Detail::Cores);
}

void noteOddTimes(const MeasuredCurve& curve, std::vector<std::string>& notes) {
    constexpr double tolerance = 1.25;
    const auto odd = std::ranges::adjacent_find(curve.measurements, [](const TimedBatch& a, const TimedBatch& b) {
        const bool otherInput =
            !a.setup.inputShape.empty() && !b.setup.inputShape.empty() && a.setup.inputShape != b.setup.inputShape;
        return otherInput || a.time > b.time * tolerance || (a.batch == b.batch && b.time > a.time * tolerance);
    });
    if (odd == curve.measurements.end())
        return;
    const TimedBatch& next = *(odd + 1);
    notes.push_back(phrase("Batch {} took {:.4g} ms and batch {} took {:.4g} ms. Check that they are of one model, "
                           "input and device, and are times of a whole batch.",
                           *odd->batch, inMilliseconds(odd->time), *next.batch, inMilliseconds(next.time)));
}

} // namespace

std::optional<BatchCurve> MeasuredCurve::curve() const {
    std::vector<BatchPoint> points;
    points.reserve(measurements.size());
    for (const TimedBatch& measurement : measurements)
        points.push_back({*measurement.batch, measurement.time});
    return points.empty() ? std::nullopt : std::optional(BatchCurve::fromPoints(std::move(points)));
}

std::vector<CurveOfSetup> MeasuredCurves::toShow(const Catalog& catalog) const {
    std::vector<CurveOfSetup> shown;
    for (const MeasuredCurve& measured : curves) {
        if (const std::optional<BatchCurve> curve = measured.curve()) {
            shown.push_back({*curve, measured.setup});
            shown.back().setup.device = nameOfDevice(measured.setup.device, catalog);
        }
    }
    return shown;
}

MeasuredCurves mergeBenchmarks(std::span<const Imported> files, const RunDetails& details, const Catalog& catalog) {
    const std::optional<std::string> device = deviceCalled(details.device, catalog);
    if (!device && !details.device.empty()) {
        throw InputError(phrase("The catalog has no one device called \"{}\". Give a GPU such as t4, or an instance "
                                "type such as c6i.xlarge.",
                                excerpt(details.device)));
    }
    MeasuredCurves merged;
    std::vector<TimedBatch> all = measurementsIn(files, catalog, merged.notes);
    settleSetups(all, details, device.value_or(""), catalog, merged.notes);
    giveBatches(all, details.batches, merged);
    for (TimedBatch& timed : all) {
        checkCores(timed, catalog, merged.notes);
        addToItsCurve(merged.curves, std::move(timed));
    }
    for (MeasuredCurve& curve : merged.curves) {
        std::ranges::stable_sort(curve.measurements, {}, &TimedBatch::batch);
        checkDevice(curve, catalog, merged.lacks);
        checkThroughputs(curve.measurements, curve.setup.side, merged.notes);
        noteOddTimes(curve, merged.notes);
    }
    return merged;
}

} // namespace inferplan

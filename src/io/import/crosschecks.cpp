#include "io/import/crosschecks.h"

#include "core/estimation/device.h"
#include "core/hardware/peaks.h"
#include "i18n/phrase.h"
#include "io/benchmarks/fields.h"

#include <QString>

#include <algorithm>
#include <cmath>

namespace inferplan {
namespace {

/// Two figures of one run differ by up to this factor through medians, rounding and short copies.
constexpr double agreement = 1.2;

/// Beyond this many batches at once, the throughput more likely counts something else.
constexpr double maxOverlap = 32;

bool figuresAgree(double ratio) {
    return ratio <= agreement && ratio >= 1 / agreement;
}

/// Empty for a device that the catalog lacks.
std::optional<bool> deviceRuns(const std::string& device, Precision precision, const Catalog& catalog) {
    const std::optional<Device> chip = deviceOfTiming({.device = device}, catalog);
    if (!chip)
        return std::nullopt;
    return (chip->gpu ? gpuPeak(*chip->gpu, precision) : corePeak(*chip->cpu, precision)).has_value();
}

/// The batches that each worker had under way, by Little's law. It is 1 where the time and the throughput agree.
double batchesAtOnce(const TimedBatch& timed) {
    const PerSecond batches = timed.batchRate.value_or(timed.itemRate.value_or(PerSecond{}) / *timed.batch);
    return batches > PerSecond{} ? batches * timed.time / timed.workers : 1;
}

std::string disagreement(const TimedBatch& timed) {
    return phrase("At batch {}, a time of {:.4g} ms allows {:.5g} items a second, but the throughput was {:.5g}.",
                  *timed.batch, inMilliseconds(timed.time), (*timed.batch * timed.workers / timed.time).value,
                  (*timed.batch * timed.workers / timed.time).value * batchesAtOnce(timed));
}

/// A CPU's throughput may be that of several workers on other cores, so it says nothing of the time of one.
void checkOverlap(std::span<TimedBatch> curve, std::optional<Side> side, std::vector<std::string>& notes) {
    const TimedBatch worst = std::ranges::max(curve, {}, batchesAtOnce);
    if (batchesAtOnce(worst) <= agreement)
        return;
    bool corrected = false;
    for (TimedBatch& timed : curve) {
        const double atOnce = batchesAtOnce(timed);
        if (atOnce > agreement && atOnce <= maxOverlap && timed.throughput == Throughput::OfDevice &&
            side != Side::Cpu && isBatchTime(timed.time / atOnce)) {
            timed.time = timed.time / atOnce;
            corrected = true;
        }
    }
    addNote(notes,
            phrase("{} So {:.1f} batches were under way at once, as with several streams, a queue, or copies that "
                   "overlap compute. {}",
                   disagreement(worst), batchesAtOnce(worst),
                   corrected ? phrase("Such times are taken from the throughput, as that of one device. A batch on "
                                      "its own takes longer, so measure one at a time to be sure of the latency.")
                             : phrase("The time is used as it stands, and may be too long. Measure one batch at a "
                                      "time.")));
}

/// A time that is short by just the batch size is the time of one item.
void checkForTimesPerItem(std::span<TimedBatch> curve, std::vector<std::string>& notes) {
    const auto isOfOneItem = [](const TimedBatch& timed) {
        return timed.itemRate && timed.throughput == Throughput::OfDevice && !timed.computeTime &&
               figuresAgree(batchesAtOnce(timed) * *timed.batch);
    };
    if (curve.back().batch == 1 || !std::ranges::all_of(curve, isOfOneItem))
        return;
    addNote(notes, phrase("{} The times are therefore taken as those of one item.", disagreement(curve.back())));
    for (TimedBatch& timed : curve)
        timed.time = std::min(timed.time * *timed.batch, limits::maxTime);
}

void checkIdleTime(std::span<const TimedBatch> curve, std::vector<std::string>& notes) {
    const auto busyShare = [](const TimedBatch& timed) {
        return timed.throughput == Throughput::OfClient ? 1 : batchesAtOnce(timed);
    };
    if (const TimedBatch worst = std::ranges::min(curve, {}, busyShare); busyShare(worst) < 1 / agreement) {
        addNote(notes, phrase("{} The time is used. Check the batch and the units; if they are right, the device stood "
                              "idle between batches, and a server may reach less than is planned.",
                              disagreement(worst)));
    }
}

} // namespace

void checkPrecision(TimedBatch& timed, const Catalog& catalog, std::vector<std::string>& notes) {
    RunSetup& setup = timed.setup;
    if (setup.precision != Precision::Fp32 || !timed.runsFp32As)
        return;
    const std::optional<bool> runs = deviceRuns(setup.device, *timed.runsFp32As, catalog);
    if (timed.runsFp32As == Precision::Tf32) {
        if (runs != true)
            return;
        addNote(notes,
                phrase("The timings are taken as TF32, which TensorRT uses for FP32 on this GPU unless trtexec is "
                       "given --noTF32."));
        setup.precision = Precision::Tf32;
        return;
    }
    const std::string hint = QString::fromUtf8(nameOf(*timed.runsFp32As)).toUpper().toStdString();
    if (runs == false) {
        addNote(notes, phrase("The log's precision hint is {}, which the catalog does not list for {}. The timings are "
                              "kept as FP32, so check the device.",
                              hint, setup.device));
        return;
    }
    addNote(notes, phrase("The timings are taken as {}, the log's precision hint. To measure FP32, give benchmark_app "
                          "-infer_precision f32.",
                          hint));
    setup.precision = timed.runsFp32As;
}

void checkCores(TimedBatch& timed, const Catalog& catalog, std::vector<std::string>& notes) {
    const RunSetup& setup = timed.setup;
    if (!setup.cores)
        return;
    double share = *setup.cores;
    if (timed.coreShare && *timed.coreShare != share && std::abs(*timed.coreShare - share) < 1) {
        share = *timed.coreShare;
        timed.time = std::clamp(timed.time * share / *setup.cores, limits::minTime, limits::maxTime);
        timed.workers = timed.workers * share / *setup.cores;
        addNote(notes,
                phrase("Each stream had {:.3g} cores, and a worker has a whole number. The time is scaled to {}, "
                       "which keeps the machine's throughput.",
                       share, *setup.cores));
    }
    const Instance* instance = catalog.instance(setup.device);
    if (!instance || instance->gpu)
        return;
    const double used = timed.workers * *setup.cores;
    if (used > instance->physicalCores() + 0.5 || (timed.workers > 1 && used < instance->physicalCores() / agreement)) {
        addNote(notes,
                phrase("The run used {:.4g} physical cores in all, but {} has {}. Check the device and the cores: "
                       "two hyper-threads are one core.",
                       used, instance->name, instance->physicalCores()));
    }
}

void checkThroughputs(std::span<TimedBatch> curve, std::optional<Side> side, std::vector<std::string>& notes) {
    const auto misfit = std::ranges::find_if(curve, [](const TimedBatch& timed) {
        return timed.impliedBatch && !figuresAgree(static_cast<double>(*timed.impliedBatch) / *timed.batch);
    });
    if (misfit != curve.end()) {
        addNote(notes, phrase("The batch is given as {}, but the benchmark's own figures imply {}. Check it.",
                              *misfit->batch, *misfit->impliedBatch));
    } else if (!curve.empty()) {
        checkForTimesPerItem(curve, notes);
        checkIdleTime(curve, notes);
        checkOverlap(curve, side, notes);
    }
}

} // namespace inferplan

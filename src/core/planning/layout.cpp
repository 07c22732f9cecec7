#include "core/planning/layout.h"

#include "core/hardware/peaks.h"
#include "core/planning/workspace.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace inferplan {
namespace {

Layout finished(Layout layout) {
    const int largest = largestBatchOf(layout);
    layout.fits = largest >= 1;
    layout.queue.maxBatch = std::clamp(largest, 1, layout.queue.maxBatch);
    layout.queue.curve = fullBatchCurve(layout);
    if (padsBatches(layout.service->runtime) && layout.queue.maxBatch > 1) {
        const Seconds padded = layout.service->curve.time(layout.queue.maxBatch) * layout.timeFactor;
        layout.queue.curve = BatchCurve::fromLine({padded, layout.extraPerItem});
    }
    layout.throughput = maxThroughput(layout.queue);
    layout.quickestBatch = layout.queue.curve.time(1);
    for (const BatchPoint& point : layout.queue.curve.points()) {
        if (point.batch <= layout.queue.maxBatch)
            layout.quickestBatch = std::min(layout.quickestBatch, point.time);
    }
    return layout;
}

void setWorkers(Layout& layout, int workers, Seconds extraPerItem, const LayoutRules& rules) {
    const ServiceCurve& service = *layout.service;
    layout.timeFactor = rules.times.factor;
    if (rules.times.end != TimeChoice::End::Likely)
        layout.timeFactor *= rules.times.end == TimeChoice::End::Fast ? service.lowFactor : service.highFactor;
    layout.extraPerItem = extraPerItem;
    const Batching& batching = rules.batching;
    layout.queue = {.curve = fullBatchCurve(layout),
                    .maxBatch = batching.maxBatch,
                    .maxDelay = batching.automatic ? Seconds{} : batching.maxDelay,
                    .workers = workers,
                    .queueLimit = batching.queueLimit,
                    .jitter = batching.jitter};
}

std::shared_ptr<const ServiceCurve> slicedCurve(ServiceCurve whole, double share) {
    whole.curve = whole.curve.scaled(1 / share);
    whole.basis = Basis::Estimated;
    whole.gpuShare = share;
    return std::make_shared<const ServiceCurve>(std::move(whole));
}

/// The limits worth trying, the user's own first.
std::vector<int> gpuBatchLimits(const Layout& layout, const Batching& batching) {
    std::vector<int> sizes{batching.maxBatch};
    if (!batching.automatic)
        return sizes;
    QueueSpec widest = layout.queue;
    widest.maxBatch = std::clamp(largestBatchOf(layout), 1, limits::maxSearchedBatch);
    const auto add = [&sizes](int size) {
        if (std::ranges::find(sizes, size) == sizes.end())
            sizes.push_back(size);
    };
    for (int size = 1; size <= widest.maxBatch; size *= 2)
        add(size);
    add(fastestBatch(widest));
    return sizes;
}

std::vector<Layout> gpuLayouts(const Job& job, Layout base, const LayoutRules& rules) {
    const Instance& instance = base.instance();
    base.service = job.workspace->curve({.gpu = instance.gpu.get()}, base.precision, rules.runtime);
    if (!base.service)
        return {};
    const double share = std::min(1.0, instance.gpuCount);
    if (share < 1)
        base.service = slicedCurve(*base.service, share);
    const ModelProfile& model = job.workspace->model();
    const Seconds copies = base.service->includesTransfers
                               ? Seconds{}
                               : (job.tensor + outputBytes(model)) / (pcieBandwidth(instance) * share);
    setWorkers(base, std::max(1, static_cast<int>(instance.gpuCount)), copies, rules);
    base.memory = memoryFit(model, base.precision, instance.gpu->memory * share);

    std::vector<Layout> layouts;
    for (const int size : gpuBatchLimits(base, rules.batching)) {
        Layout layout = withBatchLimit(base, size);
        layouts.push_back(layout);
        if (!rules.batching.automatic || !rules.tryDelays || size == 1)
            continue;
        for (const double delayShare : {0.25, 1.0}) {
            // In whole microseconds, as Triton takes it.
            layout.queue.maxDelay = microseconds(std::ceil(inMicroseconds(layout.quickestBatch * delayShare)));
            layouts.push_back(layout);
        }
    }
    return layouts;
}

/// Powers of two, the whole machine, and whatever the model was timed with.
std::set<int> workerSizes(const ModelProfile& model, int cores) {
    constexpr int widestWorker = 32;
    std::set<int> sizes{std::min(cores, widestWorker)};
    for (int size = 1; size < std::min(cores, widestWorker); size *= 2)
        sizes.insert(size);
    for (const Timing& timing : model.timings) {
        if (timing.cores <= cores && timing.basis == Basis::Measured)
            sizes.insert(timing.cores);
    }
    return sizes;
}

std::vector<Layout> cpuLayouts(const Job& job, Layout base, const LayoutRules& rules) {
    constexpr double worthwhileGain = 1.05; // Batching on a CPU mostly just adds latency.
    const Instance& instance = base.instance();
    const ModelProfile& model = job.workspace->model();
    base.memory = memoryFit(model, base.precision, instance.memory);
    const int ceiling = rules.batching.automatic ? limits::maxSearchedBatch : rules.batching.maxBatch;

    std::vector<Layout> layouts;
    for (const int cores : workerSizes(model, instance.physicalCores())) {
        base.coresPerWorker = cores;
        base.service = job.workspace->curve({.cpu = instance.cpu.get(), .cores = cores}, base.precision, rules.runtime);
        if (!base.service)
            continue;
        setWorkers(base, instance.physicalCores() / cores, preparationOnWorker(job.preparation, instance, cores),
                   rules);
        PerSecond best;
        for (int size = 1; size / 2 < ceiling; size *= 2) {
            const int limit = std::min(size, ceiling);
            if (const PerSecond gained = base.queue.curve.throughput(limit); gained > best * worthwhileGain) {
                best = gained;
                layouts.push_back(withBatchLimit(base, limit));
            }
        }
    }
    return layouts;
}

} // namespace

std::vector<Layout> layoutsFor(const Job& job, const Offer& offer, Precision precision, const LayoutRules& rules) {
    if (!canRun(*offer.instance, precision))
        return {};
    const Layout base{.offer = offer, .precision = precision};
    std::vector<Layout> layouts = offer.instance->gpu ? gpuLayouts(job, base, rules) : cpuLayouts(job, base, rules);
    if (std::ranges::any_of(layouts, &Layout::fits))
        std::erase_if(layouts, [](const Layout& layout) { return !layout.fits; });
    else if (!layouts.empty())
        layouts.resize(1);
    return layouts;
}

Layout layoutOf(const Option& option) {
    return finished({.offer = option.servers.offer,
                     .precision = option.precision,
                     .coresPerWorker = option.coresPerWorker,
                     .service = std::make_shared<const ServiceCurve>(option.service),
                     .extraPerItem = option.extraPerItem,
                     .queue = option.queue,
                     .memory = option.memory});
}

Layout withBatchLimit(Layout layout, int maxBatch) {
    layout.queue.maxBatch = maxBatch;
    return finished(std::move(layout));
}

BatchCurve fullBatchCurve(const Layout& layout) {
    return layout.service->curve.scaled(layout.timeFactor).plusPerItem(layout.extraPerItem);
}

int largestBatchOf(const Layout& layout) {
    return layout.memory.largestBatch() / (layout.instance().gpu ? 1 : layout.queue.workers);
}

Seconds preparationOnWorker(Seconds preparation, const Instance& instance, int coresPerWorker) {
    return preparation / (coresPerWorker * instance.threadsPerCore);
}

} // namespace inferplan

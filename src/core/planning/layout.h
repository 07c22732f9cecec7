#pragma once

#include "core/planning/job.h"
#include "core/planning/option.h"

namespace inferplan {

/// One way to run the model on one machine. It does not depend on the traffic.
struct Layout {
    Offer offer;
    Precision precision = Precision::Fp32;
    int coresPerWorker = 0;
    std::shared_ptr<const ServiceCurve> service;
    double timeFactor = 1; ///< The service's times are multiplied by this, to plan at an end of their range.
    Seconds extraPerItem;  ///< Copies over PCIe that the timing left out, or a CPU worker's share of preprocessing.
    QueueSpec queue;       ///< Its curve follows from the three members above and the batch limit.
    MemoryFit memory;
    bool fits = true;
    PerSecond throughput;  ///< Of full batches, on the whole machine.
    Seconds quickestBatch; ///< No request spends less time on a worker.

    [[nodiscard]] const Instance& instance() const { return *offer.instance; }
};

/// Which batch times to plan with.
struct TimeChoice {
    enum class End { Likely, Fast, Slow };

    End end = End::Likely;
    double factor = 1;
};

/// The layouts to consider for an instance and a precision.
struct LayoutRules {
    Batching batching;
    std::optional<Runtime> runtime;
    TimeChoice times;
    bool tryDelays = false; ///< A delay seldom helps, so automatic batching tries it only for the front runners.
};

/// Empty when the machine cannot run the precision. When the model does not fit, one layout that says so.
[[nodiscard]] std::vector<Layout> layoutsFor(const Job& job, const Offer& offer, Precision precision,
                                             const LayoutRules& rules);

[[nodiscard]] Layout layoutOf(const Option& option);
[[nodiscard]] Layout withBatchLimit(Layout layout, int maxBatch);

/// The time that a full batch of each size holds a worker, whatever the layout's own batch limit.
[[nodiscard]] BatchCurve fullBatchCurve(const Layout& layout);

/// The largest batch that every worker of the machine can hold at once.
[[nodiscard]] int largestBatchOf(const Layout& layout);

/// A CPU worker spreads preparation over its vCPUs, so an item holds it for only this part of the preparation time.
[[nodiscard]] Seconds preparationOnWorker(Seconds preparation, const Instance& instance, int coresPerWorker);

} // namespace inferplan

#include "core/explain/launches.h"
#include "core/explain/readings.h"
#include "present/hardware/wording.h"

#include <algorithm>

namespace inferplan {
namespace {

struct Reading {
    std::string name;
    double share = 0;
    std::string meaning;
};

std::vector<Reading> readingRows(const GpuReadings& readings, const Option& gpu) {
    const auto against = [&gpu](int batch, double load) {
        return phrase("{} of the {} that batches of {} serve", formatRate(gpu.ratePerServer),
                      formatRate(gpu.ratePerServer / load), batch);
    };
    std::vector<Reading> rows = {{"nvidia-smi", readings.busy, phrase("Time in which any kernel runs")},
                                 {phrase("SM activity"), readings.smActivity,
                                  phrase("That × the {} of SMs that a kernel fills ({})", formatShare(readings.smShare),
                                         readings.smShareAssumed ? phrase("assumed") : phrase("estimated"))}};
    rows.push_back({phrase("Capacity used"), readings.load, against(gpu.queue.maxBatch, readings.load)});
    if (readings.roomyBatch != gpu.queue.maxBatch) {
        rows.push_back({phrase("Capacity used at batch {}", readings.roomyBatch), readings.trueLoad,
                        against(readings.roomyBatch, readings.trueLoad)});
    }
    return rows;
}

std::string readingsAdvice(const GpuReadings& readings, const Option& gpu) {
    if (!gpu.stability.stable)
        return phrase("It cannot keep up, which nvidia-smi cannot show: scale on requests a second for each server.");
    if (readings.busy < readings.load * 1.1)
        return phrase(
            "nvidia-smi cannot tell full batches from small ones, so scale on requests a second for each server.");
    return phrase("Batches grow with the traffic, from {} now, so nvidia-smi nears 100% long before the GPU is full. "
                  "Scale on requests a second for each server instead.",
                  formatNumber(formedBatch(gpu)));
}

} // namespace

Blocks readingsTopic(const ExplainedPlan& plan, const Option& gpu) {
    const auto network = networkOf(plan.scenario.model, plan.calibration);
    const GpuReadings readings = readingsOf(network, gpu);
    const bool hasGaps = network && plannedTimeline(*network, gpu, formedBatch(gpu), plan.calibration).gpuWaits();
    Table table{.columns = {{phrase("Reading")}, {"", true}, {phrase("What it counts")}}};
    std::vector<FigureBar> bars;
    for (const Reading& row : readingRows(readings, gpu)) {
        bars.push_back({row.name, row.share, formatShare(row.share)});
        table.rows.push_back({row.name, formatShare(row.share), row.meaning});
    }
    const Axis axis{.title = phrase("At the peak, with the spares lost"),
                    .notation = Notation::Share,
                    .to = std::max(1.0, readings.load)};
    std::string load = formatShare(readings.load);
    if (readings.roomyBatch != gpu.queue.maxBatch) {
        load = phrase("{} at this batch limit, and {} against batches of {}", load, formatShare(readings.trueLoad),
                      readings.roomyBatch);
    }
    return {finding({phrase("At the peak nvidia-smi reads {} and SM activity about {}, while the capacity used is {}.",
                            formatShare(readings.busy), formatShare(readings.smActivity), load),
                     readingsAdvice(readings, gpu),
                     hasGaps ? phrase("Gaps between launches would lower the first two readings.") : ""}),
            figureChart(phrase("Readings of one {}", deviceName(gpu)), axis, bars), table};
}

} // namespace inferplan

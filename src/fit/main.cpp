#include "fit/summary.h"
#include "io/estimation/calibrationfile.h"
#include "io/files/files.h"

#include <fmt/core.h>

#include <span>

namespace inferplan {
namespace {

std::string heldOutCsv(const std::vector<HeldOut>& errors) {
    std::string text = "network,device,cores,runtime,precision,batch,latency_ms,source,layered_ms,whole_model_ms\n";
    for (const auto& [row, group, layered, whole] : errors) {
        const double time = inMilliseconds(row->time);
        text += fmt::format("{},{},{},{},{},{},{:.5g},{},{:.5g},{:.5g}\n", row->network->id, row->deviceId(),
                            row->device.cores, nameOf(row->runtime), nameOf(row->precision), row->batch, time,
                            row->source, time / layered, time / whole);
    }
    return text;
}

int runFit(std::span<char*> arguments) {
    if (arguments.size() < 3 || arguments.size() > 4) {
        fmt::print(stderr, "Usage: inferplan-fit MEASUREMENTS CALIBRATION.json [HELD-OUT.csv]\n"
                           "Fits the estimator's constants and prints their cross-validated errors.\n"
                           "  inferplan-fit data/measurements data/calibration.json\n");
        return 2;
    }
    const MeasurementSet measurements(arguments[1]);
    const FitResult result = fitCalibration(measurements);
    writeFileAtomically(arguments[2], calibrationToJson(result.calibration));
    if (arguments.size() == 4)
        writeFileAtomically(arguments[3], heldOutCsv(result.byNetwork));
    fmt::print("{}", markdownTable(summariseErrors(result, measurements.priors)));
    return 0;
}

} // namespace
} // namespace inferplan

int main(int argc, char** argv) {
    try {
        return inferplan::runFit({argv, static_cast<std::size_t>(argc)});
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        std::fputs("\n", stderr);
        return 2;
    }
}

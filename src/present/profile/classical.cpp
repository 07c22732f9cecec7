#include "present/profile/classical.h"

#include "i18n/phrase.h"

namespace inferplan {

std::string whereClassicalModelRuns(const ModelProfile& model) {
    if (model.timings.empty()) {
        return phrase("Trees and other classical models run on CPUs, and their speed cannot be estimated. Time the "
                      "model on one core of any machine in the catalog, and import the log with it.");
    }
    return phrase("Trees and other classical models run only on CPUs, in FP32 under ONNX Runtime.");
}

std::string classicalTimingCommands() {
    return "onnxruntime_perf_test -I -m duration -t 20 -x 1 model.onnx > timing.log\n"
           "inferplan-cli import model.onnx timing.log --device c6i.xlarge --cores 1 --batch 1 -o measured.json";
}

} // namespace inferplan

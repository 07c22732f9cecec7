#include "present/plan/measurement.h"

#include "core/text/shell.h"
#include "core/text/text.h"
#include "present/format.h"
#include "present/labels.h"

namespace inferplan {
namespace {

std::string batchesUpTo(int limit) {
    std::string batches;
    for (int batch = 1; batch < limit; batch *= 2)
        batches += fmt::format("{} ", batch);
    return batches + fmt::format("{}", limit);
}

std::string trtexecCommand(const ModelProfile& model, const Option& option) {
    return fmt::format("for b in {}; do trtexec --onnx=model.onnx{} --shapes=input:${{b}}{}; done > timing.log",
                       batchesUpTo(option.queue.maxBatch), trtexecPrecision(option.precision), trtexecItemShape(model));
}

std::string benchmarkCommand(const ModelProfile& model, const Option& option, int batch) {
    const std::string file =
        option.precision == Precision::Fp32 ? "model.onnx" : fmt::format("model-{}.onnx", nameOf(option.precision));
    switch (option.service.runtime) {
    case Runtime::TensorRt:
        return trtexecCommand(model, option);
    case Runtime::OpenVino:
        return fmt::format("benchmark_app -m {} -b {} -hint none -nstreams 1 -nireq 1 -nthreads {} > timing.log", file,
                           batch, option.coresPerWorker);
    case Runtime::OnnxRuntime:
        return fmt::format("onnxruntime_perf_test -I -m duration -t 20 {} {} > timing.log",
                           option.side == Side::Gpu ? "-e cuda" : fmt::format("-x {}", option.coresPerWorker), file);
    case Runtime::PytorchEager:
    case Runtime::PytorchCudaGraph:
        break;
    }
    return fmt::format("perf_analyzer -m MODEL -b {} --concurrency-range 1 > timing.log", batch);
}

} // namespace

std::string trtexecPrecision(Precision precision) {
    if (precision == Precision::Tf32) // TensorRT uses it unless it is told not to.
        return {};
    return precision == Precision::Fp32 ? " --noTF32" : fmt::format(" --{}", nameOf(precision));
}

std::string trtexecItemShape(const ModelProfile& model) {
    std::string shape;
    for (const int extent : model.inputShape)
        shape += fmt::format("x{}", extent);
    return shape.empty() ? "xSHAPE" : shape;
}

Measurement measurementFor(const Scenario& scenario, const Option& option) {
    const Instance& instance = option.servers.instance();
    const Runtime runtime = option.service.runtime;
    const bool onCpu = option.side == Side::Cpu;
    // onnxruntime_perf_test runs a free batch axis at 1, and does not print it.
    const int batch = runtime == Runtime::OnnxRuntime ? 1 : option.queue.maxBatch;
    const std::string place =
        onCpu ? phrase("{} of {}", formatCount(option.coresPerWorker, phrase("core")), instance.name) : instance.name;
    // A built-in model keeps its timings of other devices that way.
    const std::string model = scenario.model.id.empty() ? "model.onnx" : "--model " + shellWord(scenario.model.id);
    const std::string import =
        joined({"inferplan-cli import", model, "timing.log", "--device " + shellWord(instance.name),
                onCpu ? fmt::format("--cores {}", option.coresPerWorker) : "",
                fmt::format("--precision {}", nameOf(option.precision)),
                runtime == Runtime::OnnxRuntime ? "--batch 1" : "", "-o measured.json"},
               " ");
    return {phrase("{} in {} on {}", scenario.model.name, displayName(option.precision), place),
            benchmarkCommand(scenario.model, option, batch) + '\n' + import};
}

} // namespace inferplan

#include "io/catalog/figures.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "i18n/suggestion.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace inferplan {
namespace {

constexpr bool wholeNumber = true;

// Each lists an entry's figures once, as visit(spec, field, the figure's unit in base units).

template <class Visit>
void visitFigures(Cpu& cpu, Visit visit) {
    visit({"clock_ghz", phrase("Clock, all cores busy"), "GHz", 0.1, 10}, cpu.clock, gigahertz(1).value);
    visit({"vector_bits", phrase("Vector width"), "bits", 32, 4096, wholeNumber}, cpu.vectorBits, 1);
    visit({"fma_units", phrase("FMA units per core"), "", 1, 64, wholeNumber}, cpu.fmaUnits, 1);
    visit({"bf16_ops_per_cycle", phrase("BF16 per core"), "ops/cycle", 0, 1e5, wholeNumber}, cpu.bf16OpsPerCycle, 1);
    visit({"int8_ops_per_cycle", phrase("INT8 per core"), "ops/cycle", 0, 1e5, wholeNumber}, cpu.int8OpsPerCycle, 1);
    visit({"cores_per_socket", phrase("Cores per socket"), "", 0, 4096, wholeNumber}, cpu.coresPerSocket, 1);
    visit({"socket_gb_per_s", phrase("Memory bandwidth per socket"), "GB/s", 0, 1e5}, cpu.socketBandwidth, 1e9);
}

template <class Visit>
void visitFigures(Gpu& gpu, Visit visit) {
    const auto peak = [&gpu](Precision precision) -> auto& {
        return gpu.peaks.at(static_cast<std::size_t>(precision));
    };
    const double tera = teraflops(1).value;
    visit({"fp32_tflops", phrase("FP32"), "TFLOPS", 0.01, 1e6}, peak(Precision::Fp32), tera);
    visit({"tf32_tflops", phrase("TF32, dense"), "TFLOPS", 0, 1e6}, peak(Precision::Tf32), tera);
    visit({"fp16_tflops", phrase("FP16, dense"), "TFLOPS", 0, 1e6}, peak(Precision::Fp16), tera);
    visit({"bf16_tflops", phrase("BF16, dense"), "TFLOPS", 0, 1e6}, peak(Precision::Bf16), tera);
    visit({"fp8_tflops", phrase("FP8, dense"), "TFLOPS", 0, 1e6}, peak(Precision::Fp8), tera);
    visit({"int8_tops", phrase("INT8, dense"), "TOPS", 0, 1e6}, peak(Precision::Int8), tera);
    visit({"memory_gb", phrase("GPU memory"), "GB", 0.1, 1e4}, gpu.memory, gigabytes(1).value);
    visit({"memory_gb_per_s", phrase("Memory bandwidth"), "GB/s", 1, 1e6}, gpu.bandwidth, gigabytes(1).value);
    visit({"l2_mib", phrase("L2 cache"), "MiB", 0.1, 1e4}, gpu.l2Cache, gibibytes(1).value / 1024);
    visit({"sms", phrase("Multiprocessors (SMs)"), "", 1, 4096, wholeNumber}, gpu.sms, 1);
    visit({"clock_mhz", phrase("Boost clock"), "MHz", 100, 1e4}, gpu.clock, 1e6);
    visit({"power_w", phrase("Rated power"), "W", 1, 1e4}, gpu.ratedPower, 1);
    visit({"pcie_generation", phrase("PCIe generation"), "", 3, 6, wholeNumber}, gpu.pcieGeneration, 1);
}

template <class Visit>
void visitFigures(Instance& machine, Visit visit) {
    const double gigabit = gigabitsPerSecond(1).value;
    visit({"gpu_count", phrase("Number of GPUs"), "", 0, 256}, machine.gpuCount, 1);
    visit({"pcie_lanes", phrase("PCIe lanes per GPU"), "", 0, 64, wholeNumber}, machine.pcieLanes, 1);
    visit({"vcpus", phrase("vCPUs (threads)"), "", 1, 4096, wholeNumber}, machine.vcpus, 1);
    visit({"threads_per_core", phrase("Threads per core"), "", 1, 8, wholeNumber}, machine.threadsPerCore, 1);
    visit({"memory_gib", phrase("Memory"), "GiB", 0.1, 1e6}, machine.memory, gibibytes(1).value);
    visit({"network_gbps", phrase("Network, sustained"), "Gb/s", 0.001, 1e5}, machine.networkBaseline, gigabit);
    visit({"network_burst_gbps", phrase("Network, in bursts"), "Gb/s", 0, 1e5}, machine.networkBurst, gigabit);
}

template <class Visit>
void visitFigures(Ownership& server, Visit visit) {
    visit({"purchase_usd", phrase("Purchase price"), "USD", 1, 1e8}, server.purchase, 1);
    visit({"years", phrase("Written off over"), "years", 0.1, 30}, server.life, billingYear.value);
    visit({"watts", phrase("Average power, with cooling"), "W", 1, 1e6}, server.power, 1);
    visit({"usd_per_kwh", phrase("Price of power"), "USD/kWh", 0.001, 5}, server.perKilowattHour, 1);
    visit({"upkeep_usd_per_month", phrase("Rack, support and staff"), "USD/month", 0, 1e7}, server.monthlyUpkeep, 1);
}

double baseValueOf(double field) {
    return field;
}

template <class Tag>
double baseValueOf(Quantity<Tag> field) {
    return field.value;
}

template <class Field>
double baseValueOf(const std::optional<Field>& field) {
    return field ? baseValueOf(*field) : 0;
}

template <class Field>
void assignBaseValue(Field& field, double value) {
    field = static_cast<Field>(value);
}

template <class Field>
void assignBaseValue(std::optional<Field>& field, double value) {
    field.reset();
    if (value > 0)
        assignBaseValue(field.emplace(), value);
}

void checkFigure(const FigureSpec& spec, double value) {
    constexpr double smallest = 0.001; // A rate just above "none" would make times overflow.
    const bool within = value >= std::max(spec.min, smallest) && value <= spec.max;
    if (!within && (value != 0 || spec.min > 0)) {
        throw InputError(phrase("{} ({}) must be from {:.12g} to {:.12g}, not {:.12g}.", spec.label, spec.key,
                                std::max(spec.min, spec.whole ? 0 : smallest), spec.max, value));
    }
    if (spec.whole && value != std::floor(value))
        throw InputError(phrase("{} ({}) must be a whole number, not {:.12g}.", spec.label, spec.key, value));
}

} // namespace

double withoutRoundingNoise(double value) {
    const std::string digits = fmt::format("{:.12g}", value);
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
}

template <class Entry>
std::vector<FigureSpec> figureSpecs() {
    std::vector<FigureSpec> specs;
    Entry entry;
    visitFigures(entry, [&](const FigureSpec& spec, const auto& /*field*/, double /*unit*/) { specs.push_back(spec); });
    return specs;
}

template <class Entry>
Figures figuresOf(Entry entry) {
    Figures figures;
    visitFigures(entry, [&](const FigureSpec& spec, const auto& field, double unit) {
        figures.emplace(spec.key, withoutRoundingNoise(baseValueOf(field) / unit));
    });
    return figures;
}

template <class Entry>
Entry withFigures(Entry entry, const Figures& figures) {
    std::vector<std::string> keys;
    visitFigures(entry, [&](const FigureSpec& spec, auto& field, double unit) {
        keys.emplace_back(spec.key);
        if (const auto given = figures.find(spec.key); given != figures.end()) {
            checkFigure(spec, given->second);
            assignBaseValue(field, given->second * unit);
        }
    });
    for (const auto& [key, value] : figures) {
        if (std::ranges::find(keys, key) == keys.end())
            throw InputError(phrase("{} is not one of its figures. {}", inQuotes(key), suggestion(key, keys)));
    }
    return entry;
}

template <class Entry>
Entry fromFigures(const Figures& figures) {
    Entry entry = withFigures(Entry{}, figures);
    for (const FigureSpec& spec : figureSpecs<Entry>()) {
        if (spec.min > 0 && !figures.contains(spec.key))
            throw InputError(phrase("{} ({}) is missing. Give a value.", spec.label, spec.key));
    }
    return entry;
}

template std::vector<FigureSpec> figureSpecs<Cpu>();
template std::vector<FigureSpec> figureSpecs<Gpu>();
template std::vector<FigureSpec> figureSpecs<Instance>();
template std::vector<FigureSpec> figureSpecs<Ownership>();
template Figures figuresOf(Cpu);
template Figures figuresOf(Gpu);
template Figures figuresOf(Instance);
template Cpu withFigures(Cpu, const Figures&);
template Gpu withFigures(Gpu, const Figures&);
template Instance fromFigures(const Figures&);
template Ownership fromFigures(const Figures&);

} // namespace inferplan

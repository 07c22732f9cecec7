#pragma once

#include "core/planning/planner.h"

#include <chrono>
#include <span>

namespace inferplan {

/// Something in a plan that its reader should know, the most important first.
enum class Concern {
    MissesTarget,
    MeasuredOption,
    OwnOrRent,
    TightDeadline,
    StarvedGpu,
    FloatTensors,
    NearLimit,
    NoSpare,
    Fp32OnTensorCores,
    Int8WithoutVnni,
    AccuracyCheck,
    Estimated,
    ArmCpus,
    CheaperProvenOption,
    CheaperOption,
    AssumedPreprocessing,
    ManyMachines,
    IdlePreprocessing,
    NearestOption,
    IdleGpu,
    Extrapolated,
    SpotPrices,
    OldPrices,
};

template <>
struct EnumNames<Concern> {
    static constexpr std::string_view names[] = {
        "misses-target",         "measured-option", "own-or-rent",        "tight-deadline",        "starved-gpu",
        "float-tensors",         "near-limit",      "no-spare",           "fp32-on-tensor-cores",  "int8-without-vnni",
        "accuracy-check",        "estimated",       "arm-cpus",           "cheaper-proven-option", "cheaper-option",
        "assumed-preprocessing", "many-machines",   "idle-preprocessing", "nearest-option",        "idle-gpu",
        "extrapolated",          "spot-prices",     "old-prices"};
};

struct Finding {
    Concern concern = Concern::MissesTarget;
    std::optional<Side> side;          ///< Empty for one about the whole plan.
    std::optional<std::size_t> option; ///< This is the place in the ranking of the option that it proposes.
};

/// `options` is the catalog's ranking, or empty while it is not known.
[[nodiscard]] std::vector<Finding> findingsIn(const Scenario& scenario, const Comparison& comparison,
                                              std::span<const Option> options, const Catalog& catalog,
                                              std::chrono::year_month_day today);

[[nodiscard]] constexpr Side otherSide(Side side) {
    return side == Side::Cpu ? Side::Gpu : Side::Cpu;
}

/// The side to rent or, when neither meets the target, the one that comes nearer. Null when neither has a plan.
[[nodiscard]] const SidePlan* leadingPlan(const Comparison& comparison);

[[nodiscard]] bool hasArmCpus(const Pool& pool);

/// Whether the user has timed the model on the chip that runs it here, in that precision.
[[nodiscard]] bool isOnMeasuredHardware(const ModelProfile& model, const Option& option, const Catalog& catalog);

/// Whether a side's size rests on batch times so uncertain that its cost is known only roughly.
[[nodiscard]] bool isGuess(const SidePlan& plan);

/// Returns the share of the higher price that the lower one saves.
[[nodiscard]] double savingOn(DollarsPerHour higher, DollarsPerHour lower);

/// YYYY-MM-DD, as price dates are written.
[[nodiscard]] std::string isoDate(std::chrono::year_month_day date);
/// Of the oldest price that the two sides use. Empty when neither has a plan.
[[nodiscard]] std::string oldestPriceDate(const Comparison& comparison, Pricing pricing);

} // namespace inferplan

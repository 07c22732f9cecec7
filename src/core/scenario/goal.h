#pragma once

#include "core/hardware/catalog.h"

namespace inferplan {

/// What the user wants to know.
enum class GoalKind {
    Size,     ///< Which is the fleet for this traffic?
    Carry,    ///< How much traffic can today's fleet, or a budget, carry?
    Deadline, ///< Which fleet finishes so many items in time?
};

template <>
struct EnumNames<GoalKind> {
    static constexpr std::string_view names[] = {"size", "carry", "deadline"};
};

/// The question, and the inputs that only one kind of question has.
struct Goal {
    GoalKind kind = GoalKind::Size;
    /// This is in the scenario's currency. When it is empty, the budget is what today's fleet costs.
    std::optional<double> budgetPerMonth;
    double items = 1e6;
    Seconds deadline = hours(6);
    double runsPerMonth = 30;
    /// The share of the spot machines that are taken back in an hour. The default is an assumption, not a measurement.
    double interruptionsPerHour = 0.05;

    bool operator==(const Goal&) const = default;
};

/// The machines that serve the model today, rented or owned.
struct TodayFleet {
    std::optional<std::string> instance; ///< The user has entered a fleet when this is given.
    int count = 1;
    std::optional<std::string> preprocessingInstance; ///< Without one, the model's machines preprocess.
    int preprocessingCount = 1;
    std::optional<Precision> precision; ///< When this is empty, it is the one that the scenario uses for such machines.
    std::optional<Pricing> pricing;     ///< When this is empty, it is the scenario's.

    bool operator==(const TodayFleet&) const = default;
};

namespace limits {
constexpr double maxItems = 1e13;
constexpr Seconds minDeadline{60};
constexpr Seconds maxDeadline = billingMonth;
constexpr double maxBudget = 1e15;
} // namespace limits

} // namespace inferplan

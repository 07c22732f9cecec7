#pragma once

#include "core/planning/planner.h"

namespace inferplan {

/// One line of arithmetic in the user's numbers.
struct WorkedStep {
    std::string name;    ///< "Capacity used"
    std::string formula; ///< "500/s ÷ 1,192/s"
    std::string result;  ///< "42%"
};

/// How one fleet's figures come about. The cards' tooltips and the report show the same steps.
class Working {
public:
    Working(const Scenario& scenario, const Option& option) : m_scenario(scenario), m_option(option) {}

    [[nodiscard]] std::vector<WorkedStep> compute() const;
    /// From the time of a batch to the capacity used.
    [[nodiscard]] std::vector<WorkedStep> load() const;
    [[nodiscard]] WorkedStep stableBatch() const;
    [[nodiscard]] WorkedStep formingBatch() const;
    [[nodiscard]] std::vector<WorkedStep> busy() const;
    [[nodiscard]] std::vector<WorkedStep> stages() const;
    [[nodiscard]] WorkedStep latency() const;
    [[nodiscard]] std::vector<WorkedStep> monthlyCost() const;
    /// This is only for a fleet that has a deadline.
    [[nodiscard]] std::vector<WorkedStep> run() const;
    [[nodiscard]] WorkedStep costPerMillion() const;
    [[nodiscard]] WorkedStep fullLoadCost() const;

    /// Every step, in the order in which they build on each other.
    [[nodiscard]] std::vector<WorkedStep> all() const;

private:
    const Scenario& m_scenario;
    const Option& m_option;
};

/// "12 ms ± 1%", or "unbounded".
[[nodiscard]] std::string latencyWithInterval(const Option& option);
/// "stable (needs a batch limit of 2 or more)", "unstable: backlog +163/s".
[[nodiscard]] std::string queueState(const Option& option);
/// "4 workers of 2 cores", "1 GPU".
[[nodiscard]] std::string workersPerServer(const Option& option);
/// "$2,100 to $3,400 a month". Empty when the batch times have no range, or the range does not move the cost.
[[nodiscard]] std::string monthlyRange(const SidePlan& plan, const Currency& currency);

} // namespace inferplan

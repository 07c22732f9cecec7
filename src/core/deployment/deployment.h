#pragma once

#include "core/replay/replay.h"

namespace inferplan {

/// What a container asks of its node.
struct ResourceRequest {
    int millicpus = 0;
    Bytes memory;
};

/// The pods of one pool, one on each machine.
struct PodPool {
    PoolId role = modelPool;
    Pool tier;
    PoolScaling scaling;
    std::optional<ResourceRequest> server;     ///< Empty on a preprocessing server.
    std::optional<ResourceRequest> preprocess; ///< Empty where nothing is preprocessed.
};

/// What one server should show under Poisson arrivals of preprocessed inputs, at its share of the peak.
struct LoadTest {
    PerSecond rate;
    Seconds window; ///< Long enough to hold the requests that a p99 needs.
    QueueResult result;
    Seconds meanCompute;
    std::optional<Seconds> meanWait; ///< Empty when the server cannot keep up.
};

struct ModelInput {
    std::string name;
    std::string type;       ///< In lower case, such as "int64".
    std::vector<int> shape; ///< Of one item.
};

/// A planned fleet and its replay, as settings for Triton and Kubernetes.
struct Deployment {
    Scenario scenario;
    Option option;
    std::optional<Replay> replay; ///< Empty for a fleet that is too large to replay.
    int queueLimit = 0;
    bool queueHoldsLateRequests = false; ///< The limit was raised to hold the replay's backlog.
    int instances = 1;                   ///< On each GPU, or on the whole of a CPU machine.
    PodPool servers;
    std::optional<PodPool> gateways;
    LoadTest loadTest;
    // These two come from the user's text, so applyDeploymentSettings fills them in.
    std::string name;
    std::vector<ModelInput> inputs;

    [[nodiscard]] std::vector<PodPool> pools() const;
    [[nodiscard]] bool missesTarget() const { return !option.meetsTarget() || (replay && !replay->meetsTarget); }
    /// The CPU use of one preprocessing server at its autoscaler's target. The fleet must have such servers.
    [[nodiscard]] double gatewayTargetVcpus() const;
};

/// Replays the scenario against the option, and describes what was replayed. Throws Cancelled.
[[nodiscard]] Deployment deploymentOf(const Scenario& scenario, const Option& option,
                                      const ReplayControl& control = {});

/// As many requests as full batches clear in `time`: one that finds more ahead of it takes longer than that.
[[nodiscard]] int queueLimitWithin(const QueueSpec& queue, Seconds time);

} // namespace inferplan

#pragma once

#include "core/planning/option.h"

namespace inferplan {

[[nodiscard]] Seconds transferTime(Bytes size, BytesPerSecond link);

/// Amdahl's law: the most that speeding up everything else can gain. Empty when no share stays as it is.
[[nodiscard]] std::optional<double> amdahlLimit(double unchangedShare);

/// The link to one GPU, or a fractional GPU's share of it.
[[nodiscard]] BytesPerSecond pcieShareOf(const Instance& instance);

/// One item's way through a GPU server, in a full batch.
struct DataPath {
    Bytes input;
    Seconds network; ///< Over the server's own link.
    Seconds pcieInput;
    Seconds pcie;               ///< The input's copy to the GPU and the output's copy back, as the plan counts them.
    Seconds gpu;                ///< The model alone.
    bool crossesNetwork = true; ///< False when the server preprocesses its own inputs, and so receives them raw.

    [[nodiscard]] double transferShare() const;
};

[[nodiscard]] DataPath dataPathOf(const Scenario& scenario, const Option& gpuOption);

} // namespace inferplan

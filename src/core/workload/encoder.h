#pragma once

#include "core/workload/profile.h"

namespace inferplan {

/// DeBERTa's attention, which also scores each token against a table of relative positions.
struct RelativeAttention {
    double positions = 0;       ///< The rows of the table.
    double products = 0;        ///< How many of content-to-position and position-to-content it computes.
    bool sharesKeys = false;    ///< Whether the table is projected by the layer's own query and key matrices.
    bool trimsToLength = false; ///< Whether a short text uses only the rows that it can reach.
};

/// A transformer that reads a text in one pass, like BERT. Sizes are doubles, since their products overflow an int.
struct Encoder {
    double layers = 0;
    double hidden = 0;
    double heads = 0;
    double feedForward = 0;
    double vocabulary = 0;
    double embedding = 0; ///< The width of the embeddings, which a matrix widens where it is not `hidden`.
    double positions = 0; ///< The number of learned position embeddings, which is zero for rotary ones.
    double tokenTypes = 0;
    double otherParameters = 0; ///< Small tables and norms that take no time worth counting.
    bool hasPooler = false;
    bool hasBiases = true;
    bool isGated = false;      ///< Whether the feed-forward block has three matrices rather than two.
    bool sharesLayers = false; ///< Whether all layers use the same weights, as in ALBERT.
    std::optional<RelativeAttention> relative;
};

[[nodiscard]] double parameterCount(const Encoder& encoder);

/// Returns an unnamed profile for texts of `tokens` tokens, with the layers that the encoder's ONNX export would give.
[[nodiscard]] ModelProfile profileOfEncoder(const Encoder& encoder, int tokens);

} // namespace inferplan

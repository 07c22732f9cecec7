#pragma once

#include <optional>

namespace inferplan {

// Sizes are doubles, since their products overflow an int.

struct Experts {
    double count = 0;
    double perToken = 0;
    double width = 0;
    double sharedWidth = 0; ///< Of the experts that every token uses, together.
    double denseLayers = 0; ///< Layers that have an ordinary feed-forward block instead.
};

/// DeepSeek's attention, which caches one compressed vector in place of the keys and values.
struct LatentAttention {
    double cacheRank = 0;
    std::optional<double> queryRank;
    double rotarySize = 0; ///< Per head, as are the next two.
    double plainSize = 0;
    double valueSize = 0;
};

/// A decoder like Llama: each layer has attention, norms and a gated feed-forward block of three matrices.
struct Transformer {
    double layers = 0;
    double hidden = 0;
    double heads = 0;
    double kvHeads = 0;
    double headSize = 0;
    double feedForward = 0;
    double vocabulary = 0;
    double normsPerLayer = 2;
    bool tiedEmbeddings = false;
    bool attentionBiases = false; ///< On queries, keys and values.
    bool headNorms = false;       ///< On queries and keys.
    std::optional<Experts> experts;
    std::optional<LatentAttention> latent;
    std::optional<int> context; ///< The most tokens that it can attend to.
};

[[nodiscard]] double parameterCount(const Transformer& shape);
/// All but the experts that a token passes by.
[[nodiscard]] double activeParameterCount(const Transformer& shape);
[[nodiscard]] double cacheValuesPerToken(const Transformer& shape);

} // namespace inferplan

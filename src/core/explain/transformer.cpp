#include "core/explain/transformer.h"

namespace inferplan {
namespace {

double latentAttentionParameters(const Transformer& shape, const LatentAttention& latent) {
    const double queryWidth = shape.heads * (latent.plainSize + latent.rotarySize);
    // A compressed vector has a matrix down to it, a norm and a matrix up from it.
    const double queries =
        latent.queryRank ? *latent.queryRank * (shape.hidden + 1 + queryWidth) : shape.hidden * queryWidth;
    const double keysAndValues =
        latent.cacheRank * (shape.hidden + 1 + shape.heads * (latent.plainSize + latent.valueSize));
    return queries + keysAndValues + shape.hidden * (latent.rotarySize + shape.heads * latent.valueSize);
}

double attentionParameters(const Transformer& shape) {
    if (shape.latent)
        return latentAttentionParameters(shape, *shape.latent);
    return 2 * shape.hidden * shape.headSize * (shape.heads + shape.kvHeads) +
           (shape.attentionBiases ? shape.headSize * (shape.heads + 2 * shape.kvHeads) : 0) +
           (shape.headNorms ? 2 * shape.headSize : 0);
}

double parametersWith(const Transformer& shape, double expertsCounted) {
    const auto gatedBlock = [&shape](double width) { return 3 * shape.hidden * width; };
    double feedForward = shape.layers * gatedBlock(shape.feedForward);
    if (const auto& experts = shape.experts) {
        const double router = shape.hidden * experts->count;
        const double sparse = router + gatedBlock(expertsCounted * experts->width + experts->sharedWidth);
        feedForward =
            experts->denseLayers * gatedBlock(shape.feedForward) + (shape.layers - experts->denseLayers) * sparse;
    }
    const double norms = (shape.normsPerLayer * shape.layers + 1) * shape.hidden;
    const double embeddings = shape.vocabulary * shape.hidden * (shape.tiedEmbeddings ? 1 : 2);
    return shape.layers * attentionParameters(shape) + feedForward + norms + embeddings;
}

} // namespace

double parameterCount(const Transformer& shape) {
    return parametersWith(shape, shape.experts ? shape.experts->count : 0);
}

double activeParameterCount(const Transformer& shape) {
    return parametersWith(shape, shape.experts ? shape.experts->perToken : 0);
}

double cacheValuesPerToken(const Transformer& shape) {
    if (shape.latent)
        return shape.layers * (shape.latent->cacheRank + shape.latent->rotarySize);
    return 2 * shape.layers * shape.kvHeads * shape.headSize;
}

} // namespace inferplan

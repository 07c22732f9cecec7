#include "io/llm/hfencoder.h"

#include "core/text/strings.h"
#include "core/workload/encoder.h"
#include "i18n/phrase.h"
#include "io/llm/hfconfig.h"
#include "io/llm/hfshape.h"

#include <algorithm>

namespace inferplan {
namespace {

constexpr int maxSequenceLength = 131'072;
constexpr int maxEncoderWidth = 100'000;

/// What the code of a family in the Transformers library fixes, so that its configurations do not say it.
struct EncoderFamily {
    std::string_view type;
    bool hasPooler = true;
    int tokenTypes = 2;        ///< The number that a configuration has unless it gives another.
    int reservedPositions = 0; ///< RoBERTa's positions start after its padding index.
    bool isRotaryAndGated = false;
    bool hasBiases = true;
};

constexpr EncoderFamily encoderFamilies[] = {
    {.type = "bert"},
    {.type = "albert"},
    {.type = "ernie"},
    {.type = "megatron-bert"},
    {.type = "roberta", .reservedPositions = 2},
    {.type = "xlm-roberta", .reservedPositions = 2},
    {.type = "xlm-roberta-xl", .reservedPositions = 2},
    {.type = "camembert", .reservedPositions = 2},
    {.type = "mpnet", .tokenTypes = 0, .reservedPositions = 2},
    {.type = "electra", .hasPooler = false},
    {.type = "distilbert", .hasPooler = false, .tokenTypes = 0},
    {.type = "deberta", .hasPooler = false, .tokenTypes = 0},
    {.type = "deberta-v2", .hasPooler = false, .tokenTypes = 0},
    {.type = "modernbert", .hasPooler = false, .tokenTypes = 0, .isRotaryAndGated = true, .hasBiases = false},
    {.type = "nomic_bert", .hasPooler = false, .isRotaryAndGated = true, .hasBiases = false},
};

const EncoderFamily* encoderFamilyOf(JsonValue root) {
    const auto* family = std::ranges::find(encoderFamilies, modelTypeOf(root), &EncoderFamily::type);
    return family == std::end(encoderFamilies) ? nullptr : family;
}

/// The families spell the same size differently. When all spellings are missing, the message names the first.
double encoderSize(JsonValue root, std::initializer_list<std::string_view> keys, int max) {
    const auto field = firstField(root, keys);
    return (field ? *field : root.at(*keys.begin())).integer(1, max);
}

int integerOr(JsonValue root, std::string_view key, int fallback, int min = 0) {
    const auto field = root.find(key);
    return field ? field->integer(min, maxSequenceLength) : fallback;
}

RelativeAttention readRelativeAttention(JsonValue root, int positions) {
    int span = integerOr(root, "position_buckets", -1, -1);
    if (span < 1)
        span = integerOr(root, "max_relative_positions", -1, -1);
    std::string kinds; // The library takes a list, or one text with bars between the names.
    if (const auto field = root.find("pos_att_type")) {
        for (const JsonValue& kind : field->type() == JsonType::List ? field->items() : std::vector{*field})
            kinds += asciiLower(kind.text());
    }
    return {.positions = 2.0 * (span < 1 ? positions : span),
            .products = (mentions(kinds, "c2p") ? 1.0 : 0.0) + (mentions(kinds, "p2c") ? 1.0 : 0.0),
            .sharesKeys = root.valueOr("share_att_key", false),
            .trimsToLength = modelTypeOf(root) == "deberta"};
}

Encoder readEncoder(JsonValue root, const EncoderFamily& family) {
    Encoder encoder{
        .layers = encoderSize(root, {"num_hidden_layers", "n_layers", "n_layer"}, 1000),
        .hidden = encoderSize(root, {"hidden_size", "dim", "n_embd"}, maxEncoderWidth),
        .heads = encoderSize(root, {"num_attention_heads", "n_heads", "n_head"}, 1000),
        .feedForward = encoderSize(root, {"intermediate_size", "hidden_dim", "n_inner"}, 10 * maxEncoderWidth),
        .vocabulary = encoderSize(root, {"vocab_size"}, 100 * maxEncoderWidth),
        .hasPooler = family.hasPooler,
        .hasBiases = family.hasBiases,
        .isGated = family.isRotaryAndGated || root.valueOr<std::string>("feed_forward_type", "").ends_with("glu"),
        .sharesLayers = family.type == "albert"};
    encoder.embedding = integerOr(root, "embedding_size", static_cast<int>(encoder.hidden), 1);
    encoder.tokenTypes = integerOr(root, "type_vocab_size", family.tokenTypes);
    const int positions = integerOr(root, "max_position_embeddings", 512, 1);
    if (!family.isRotaryAndGated && root.valueOr("position_biased_input", true) &&
        root.valueOr<std::string>("position_embedding_type", "absolute") == "absolute")
        encoder.positions = positions;
    if (family.type.starts_with("deberta") && root.valueOr("relative_attention", false))
        encoder.relative = readRelativeAttention(root, positions);
    encoder.otherParameters = integerOr(root, "relative_attention_num_buckets", 0) * encoder.heads +
                              (root.valueOr<std::string>("norm_rel_ebd", "") == "layer_norm" ? 2 * encoder.hidden : 0);
    return encoder;
}

int sequenceLengthIn(const std::vector<int>& shape, const Encoder& encoder, JsonValue root) {
    if (shape.size() > 2)
        root.fail(phrase("An encoder's input is a sequence of tokens. Give its length as one number, such as 128."));
    const int max = encoder.positions > 0
                        ? static_cast<int>(encoder.positions) - encoderFamilyOf(root)->reservedPositions
                        : maxSequenceLength;
    if (shape.back() < 1 || shape.back() > max)
        root.fail(phrase("This encoder reads 1 to {} tokens, not {}. Give a length in that range.", max, shape.back()));
    return shape.back();
}

} // namespace

bool isEncoderConfig(const JsonDocument& document) {
    return isHuggingFaceConfig(document) && encoderFamilyOf(document.root()) != nullptr &&
           !document.root().valueOr("is_decoder", false);
}

OnnxModel readEncoderConfig(const JsonDocument& document, const std::vector<int>& shape) {
    const JsonValue root = document.root();
    const Encoder encoder = readEncoder(root, *encoderFamilyOf(root));
    const double parameters = parameterCount(encoder);
    const std::string name = configuredName(document, parameters);
    if (shape.empty()) {
        return {.profile = {.name = name, .item = "text", .parameters = parameters},
                .needsShape = OpenInput{"input_ids", {"batch", "tokens"}, "128", true}};
    }
    const int tokens = sequenceLengthIn(shape, encoder, root);
    OnnxModel model{profileOfEncoder(encoder, tokens)};
    model.profile.name = phrase("{}, {} tokens", name, tokens);
    model.profile.source = phrase("Layers built from the sizes in {}, at {} tokens",
                                  std::filesystem::path(document.origin()).filename().string(), tokens);
    const auto predictsWords = [](const JsonValue& architecture) { return architecture.text().ends_with("MaskedLM"); };
    if (std::ranges::any_of(root.itemsAt("architectures"), predictsWords)) {
        model.warnings.push_back(phrase("The encoder is counted without its head that predicts words. If you serve "
                                        "that head, import the model's ONNX export instead."));
    }
    return model;
}

} // namespace inferplan

#include "io/llm/hfconfig.h"

#include "core/explain/decode.h"
#include "core/text/strings.h"
#include "i18n/phrase.h"
#include "io/builtin/builtin.h"
#include "io/llm/hfshape.h"

#include <algorithm>

namespace inferplan {
namespace {

/// The bits that a name such as "bfloat16", "fp8" or "nvfp4" spells out.
std::optional<double> bitsSpeltIn(const std::string& name) {
    for (const int bits : {64, 32, 16, 8, 4}) {
        for (const char* prefix : {"float", "fp", "int"}) {
            if (name.find(fmt::format("{}{}", prefix, bits)) != std::string::npos)
                return bits;
        }
    }
    return std::nullopt;
}

std::optional<double> bitsSpeltAt(JsonValue object, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        const auto field = object.find(key);
        if (const auto bits = field ? bitsSpeltIn(asciiLower(field->text())) : std::nullopt)
            return bits;
    }
    return std::nullopt;
}

/// Each quantisation library has its own fields.
std::optional<double> quantisedBits(JsonValue config) {
    const auto bitsIn = [](JsonValue field) { return field.number(limits::minWeightBits, limits::maxWeightBits); };
    for (const char* key : {"bits", "w_bit", "weight_bits"}) {
        if (const auto field = config.find(key))
            return bitsIn(*field);
    }
    for (const int bits : {4, 8}) {
        if (config.valueOr(fmt::format("load_in_{}bit", bits), false))
            return bits;
    }
    if (const auto groups = config.find("config_groups")) {
        for (const JsonValue& group : groups->fields()) {
            if (const auto weights = group.find("weights"))
                return bitsIn(weights->at("num_bits"));
        }
    }
    return bitsSpeltAt(config, {"quant_method", "quant_algo"});
}

double storedBits(JsonValue root, std::vector<std::string>& caveats) {
    const JsonValue text = textModelOf(root);
    const auto quantisation = (text.find("quantization_config") ? text : root).find("quantization_config");
    if (const auto bits = quantisation ? quantisedBits(*quantisation) : std::nullopt) {
        caveats.push_back(phrase("Scales, and layers left unquantised, make the real weights somewhat larger."));
        return *bits;
    }
    if (quantisation)
        caveats.push_back(phrase("Its quantisation is not recognised, so it is not counted: set the bits per weight."));
    for (const JsonValue& object : {text, root}) {
        if (const auto bits = bitsSpeltAt(object, {"dtype", "torch_dtype"}))
            return *bits;
    }
    caveats.push_back(phrase("The file names no known data type, so 16 bits a weight are assumed."));
    return 16;
}

} // namespace

bool isHuggingFaceConfig(const JsonDocument& document) {
    const JsonValue root = document.root();
    return root.type() == JsonType::Object && !root.find("format_version") &&
           (root.find("model_type") || root.find("architectures") || root.find("num_hidden_layers"));
}

LanguageModel readHuggingFaceConfig(const JsonDocument& document) {
    const JsonValue root = document.root();
    if (!isHuggingFaceConfig(document))
        root.fail(phrase("This is not a Hugging Face configuration. Choose the config.json of a model."));
    LanguageModel model;
    const Transformer shape = readTransformer(root, model.caveats);
    model.parameters = parameterCount(shape);
    model.activeParameters = activeParameterCount(shape);
    model.cacheValuesPerToken = cacheValuesPerToken(shape);
    if (std::max(model.parameters, model.cacheValuesPerToken) > limits::maxParameters)
        root.fail(phrase("These sizes give more than {:g} parameters. Check them.", limits::maxParameters));
    model.name = configuredName(document, model.parameters);
    model.bitsPerWeight = storedBits(root, model.caveats);
    if (shape.context)
        model.contextLimit = std::min(*shape.context, limits::maxContextTokens);
    if (root.find("vision_config") || root.find("audio_config"))
        model.caveats.push_back(phrase("Only the text model is counted, not its image or sound encoder."));
    if (const JsonValue text = textModelOf(root);
        text.find("sliding_window") && text.valueOr("use_sliding_window", true))
        model.caveats.push_back(phrase("Its sliding window can make the cache of a long context smaller."));
    return model;
}

const LanguageModel& exampleLanguageModel() {
    static const LanguageModel model = [] {
        constexpr std::string_view path = "language/llama-3-8b.json";
        return readHuggingFaceConfig(JsonDocument(embeddedText(path), path));
    }();
    return model;
}

} // namespace inferplan

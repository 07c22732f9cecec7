#include "io/llm/hfconfig.h"

#include "core/text/inputerror.h"
#include "io/builtin/builtin.h"
#include "io/files/files.h"
#include "io/json/reader.h"
#include "io/scenario/scenariofile.h"
#include "support/fixtures.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

namespace inferplan {
namespace {

using testing::HasSubstr;

/// Llama 3 8B with some fields replaced, or removed by null.
std::string llamaConfigWith(const char* changes) {
    auto config = nlohmann::json::parse(readFile(fixture("llm/config.json"), gigabytes(1)));
    config.merge_patch(nlohmann::json::parse(changes));
    return config.dump();
}

LanguageModel parseHuggingFaceConfig(std::string_view text, std::string_view origin) {
    return readHuggingFaceConfig(JsonDocument(text, origin));
}

LanguageModel llamaWith(const char* changes) {
    return parseHuggingFaceConfig(llamaConfigWith(changes), "config.json");
}

TEST(HuggingFaceConfig, CountsParametersAndCache) {
    const struct {
        const char* name;
        const char* changes;
        double parameters;
        double active;
        double cacheBytes;
    } cases[] = {
        {"Llama 3 8B", "{}", 8'030'261'248, 8'030'261'248, 131'072},
        {"Qwen2.5 7B has biases",
         R"({"model_type": "qwen2", "num_hidden_layers": 28, "hidden_size": 3584, "num_attention_heads": 28,
             "num_key_value_heads": 4, "intermediate_size": 18944, "vocab_size": 152064})",
         7'615'616'512, 7'615'616'512, 57'344},
        {"Qwen3 0.6B has wide heads and tied embeddings",
         R"({"model_type": "qwen3", "num_hidden_layers": 28, "hidden_size": 1024, "num_attention_heads": 16,
             "head_dim": 128, "intermediate_size": 3072, "vocab_size": 151936, "tie_word_embeddings": true})",
         596'049'920, 596'049'920, 114'688},
        {"Mixtral 8x7B",
         R"({"model_type": "mixtral", "num_local_experts": 8, "num_experts_per_tok": 2, "vocab_size": 32000})",
         46'702'792'704, 12'879'925'248, 131'072},
        {"Qwen3 30B has narrow experts",
         R"({"model_type": "qwen3_moe", "num_hidden_layers": 48, "hidden_size": 2048, "num_key_value_heads": 4,
             "head_dim": 128, "num_experts": 128, "num_experts_per_tok": 8, "moe_intermediate_size": 768,
             "vocab_size": 151936})",
         30'532'122'624, 3'353'032'704, 98'304},
    };
    for (const auto& row : cases) {
        const LanguageModel model = llamaWith(row.changes);
        EXPECT_EQ(model.parameters, row.parameters) << row.name;
        EXPECT_EQ(model.activeParameters, row.active) << row.name;
        EXPECT_EQ(2 * model.cacheValuesPerToken, row.cacheBytes) << row.name;
        EXPECT_THAT(model.caveats, testing::IsEmpty()) << row.name;
    }
}

TEST(HuggingFaceConfig, CountsLatentAttention) {
    // DeepSeek describes V2-Lite as 15.7 billion parameters.
    const LanguageModel lite = llamaWith(
        R"({"model_type": "deepseek_v2", "num_hidden_layers": 27, "hidden_size": 2048, "num_attention_heads": 16,
            "intermediate_size": 10944, "vocab_size": 102400, "kv_lora_rank": 512, "qk_rope_head_dim": 64,
            "qk_nope_head_dim": 128, "v_head_dim": 128, "n_routed_experts": 64, "n_shared_experts": 2,
            "num_experts_per_tok": 6, "moe_intermediate_size": 1408, "first_k_dense_replace": 1})");
    EXPECT_NEAR(lite.parameters, 15.7e9, 0.05e9);
    EXPECT_EQ(2 * lite.cacheValuesPerToken, 31'104);
}

TEST(HuggingFaceConfig, SaysThatItCountsOnlyTheTextOfAMultimodalModel) {
    const std::string text = R"({"model_type": "llava", "vision_config": {}, "text_config": )" + llamaConfigWith("{}");
    const LanguageModel model = parseHuggingFaceConfig(text + "}", "models/my-llava.json");
    EXPECT_EQ(model.name, "my-llava");
    EXPECT_EQ(model.parameters, 8'030'261'248);
    EXPECT_THAT(model.caveats, testing::ElementsAre(HasSubstr("Only the text")));
}

TEST(HuggingFaceConfig, FillsInTheDefaultsThatANestedModelLeavesOut) {
    const struct {
        const char* file;
        double parameters;
        double cacheValues;
        int context;
    } cases[] = {// Tied embeddings of 262,208 x 2,560, 34 layers of 94,382,592 and a last norm.
                 {"llm/gemma3-4b.json", 3'880'263'168, 2 * 34 * 4 * 256, 131'072},
                 // Llama 2 7B's 6,738,415,616, and 64 more tokens in both tables.
                 {"llm/llava-7b.json", 6'738'415'616 + 2.0 * 64 * 4096, 2 * 32 * 4096, 4096}};
    for (const auto& row : cases) {
        const LanguageModel model = parseHuggingFaceConfig(readFile(fixture(row.file), gigabytes(1)), row.file);
        EXPECT_EQ(model.parameters, row.parameters) << row.file;
        EXPECT_EQ(model.cacheValuesPerToken, row.cacheValues) << row.file;
        EXPECT_EQ(model.contextLimit, row.context) << row.file;
    }
}

TEST(HuggingFaceConfig, TakesTheBitsFromQuantisationBeforeTheDataType) {
    const struct {
        const char* changes;
        double bits;
        bool hasCaveat;
    } cases[] = {
        {R"({"dtype": null, "torch_dtype": "float32"})", 32, false},
        {R"({"dtype": null})", 16, true},
        {R"({"quantization_config": {"quant_method": "fp8"}})", 8, true},
        {R"({"quantization_config": {"quant_method": "modelopt", "quant_algo": "NVFP4"}})", 4, true},
        {R"({"quantization_config": {"quant_method": "awq", "bits": 4}})", 4, true},
        {R"({"quantization_config": {"load_in_4bit": false, "load_in_8bit": true}})", 8, true},
        {R"({"quantization_config": {"config_groups": {"a": {"weights": {"num_bits": 4}}}}})", 4, true},
        {R"({"quantization_config": {"quant_method": "new"}})", 16, true},
    };
    for (const auto& row : cases) {
        const LanguageModel model = llamaWith(row.changes);
        EXPECT_EQ(model.bitsPerWeight, row.bits) << row.changes;
        EXPECT_EQ(!model.caveats.empty(), row.hasCaveat) << row.changes;
    }
}

TEST(HuggingFaceConfig, SaysWhatItCannotCount) {
    const struct {
        const char* changes;
        const char* message;
    } cases[] = {
        {R"({"model_type": "bert"})", "ONNX"},
        {R"({"model_type": "gpt2"})", "gpt2"},
        {R"({"layer_types": ["full_attention", "linear_attention"]})", "layer_types[1]"},
        {R"({"hidden_size": null})", "hidden_size"},
        {R"({"num_attention_heads": 0})", "num_attention_heads"},
        {R"({"num_attention_heads": 33})", "head_dim"},
        {R"({"num_experts": 4, "num_experts_per_tok": 5})", "num_experts_per_tok"},
        {R"({"num_experts_per_tok": 2})", "number of experts"},
        {R"({"hidden_size": 9600000, "intermediate_size": 9600000})", "more than"},
        {R"({"format_version": 1})", "not a Hugging Face"},
    };
    for (const auto& row : cases) {
        EXPECT_THAT([&row] { llamaWith(row.changes); },
                    testing::ThrowsMessage<InputError>(AllOf(HasSubstr("config.json"), HasSubstr(row.message))));
    }
}

TEST(HuggingFaceConfig, IsRecognisedByItsContent) {
    const auto isConfig = [](const std::string& text) { return isHuggingFaceConfig(JsonDocument(text, {})); };
    EXPECT_TRUE(isConfig("\xEF\xBB\xBF" + llamaConfigWith("{}")));
    EXPECT_FALSE(isConfig(scenarioToJson(referenceScenario())));
    EXPECT_FALSE(isConfig("[]"));
    EXPECT_FALSE(isConfig("{}"));
}

TEST(HuggingFaceConfig, WhateverIsReadFromADamagedFileSurvivesInAScenario) {
    const std::string clean = llamaConfigWith(
        R"({"num_experts": 8, "num_experts_per_tok": 2, "quantization_config": {"bits": 4}, "head_dim": 128})");
    std::mt19937 random(11);
    Scenario scenario = referenceScenario();
    int read = 0;
    for (int trial = 0; trial < 1500; ++trial) {
        std::string text = clean;
        text[random() % text.size()] = "0199-.e\"x"[random() % 9];
        try {
            scenario.languageModel = parseHuggingFaceConfig(text, "config.json");
        } catch (const InputError&) {
            continue;
        }
        ++read;
        ASSERT_EQ(parseScenario(scenarioToJson(scenario), "saved", builtinCatalog()), scenario) << text;
    }
    EXPECT_GT(read, 100);
}

} // namespace
} // namespace inferplan

#include "io/llm/hfencoder.h"

#include "core/text/inputerror.h"
#include "io/builtin/builtin.h"
#include "io/json/reader.h"
#include "io/profile/profilefile.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

namespace inferplan {
namespace {

using testing::HasSubstr;

/// BERT-base with some fields replaced, or removed by null.
std::string bertConfigWith(const char* changes) {
    auto config = nlohmann::json::parse(R"({"model_type": "bert", "hidden_size": 768, "num_hidden_layers": 12,
        "num_attention_heads": 12, "intermediate_size": 3072, "vocab_size": 30522, "max_position_embeddings": 512})");
    config.merge_patch(nlohmann::json::parse(changes));
    return config.dump();
}

OnnxModel bertWith(const char* changes, const std::vector<int>& shape = {128}) {
    return readEncoderConfig(JsonDocument(bertConfigWith(changes), "config.json"), shape);
}

constexpr const char* debertaV3Changes =
    R"({"model_type": "deberta-v2", "vocab_size": 128100, "relative_attention": true, "position_buckets": 256,
        "max_relative_positions": -1, "pos_att_type": "p2c|c2p", "share_att_key": true, "norm_rel_ebd": "layer_norm",
        "position_biased_input": false})";

TEST(EncoderConfig, GivesWhatWasCountedOnTheOnnxExport) {
    const std::pair<const char*, ModelProfile> cases[] = {
        {"bert_base_128", bertWith("{}").profile},
        {"bert_large_384",
         bertWith(
             R"({"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16, "intermediate_size": 4096})",
             {1, 384})
             .profile}};
    for (auto [id, built] : cases) {
        const ModelProfile counted = builtinModel(id).value();
        std::tie(built.id, built.name, built.source, built.timings) =
            std::tie(counted.id, counted.name, counted.source, counted.timings);
        EXPECT_EQ(profileToJson(built), profileToJson(counted)) << id;
    }
}

TEST(EncoderConfig, CountsTheParametersOfEachFamily) {
    const struct {
        const char* name;
        const char* changes;
        double parameters;
    } cases[] = {
        {"MiniLM-L6", R"({"hidden_size": 384, "num_hidden_layers": 6, "intermediate_size": 1536})", 22'713'216},
        {"RoBERTa",
         R"({"model_type": "roberta", "vocab_size": 50265, "max_position_embeddings": 514, "type_vocab_size": 1})",
         124'645'632},
        {"DistilBERT",
         R"({"model_type": "distilbert", "hidden_size": null, "num_hidden_layers": null, "num_attention_heads": null,
             "intermediate_size": null, "dim": 768, "n_layers": 6, "n_heads": 12, "hidden_dim": 3072})",
         66'362'880},
        {"MPNet",
         R"({"model_type": "mpnet", "vocab_size": 30527, "max_position_embeddings": 514,
             "relative_attention_num_buckets": 32})",
         109'486'464},
        {"DeBERTa V3", debertaV3Changes, 183'831'552},
        {"ALBERT", R"({"model_type": "albert", "vocab_size": 30000, "embedding_size": 128})", 11'683'584},
        {"ELECTRA small",
         R"({"model_type": "electra", "embedding_size": 128, "hidden_size": 256, "intermediate_size": 1024})",
         13'483'008},
        {"ModernBERT",
         R"({"model_type": "modernbert", "vocab_size": 50368, "num_hidden_layers": 22, "intermediate_size": 1152})",
         149'014'272},
    };
    for (const auto& row : cases) {
        EXPECT_TRUE(isEncoderConfig(JsonDocument(bertConfigWith(row.changes), {}))) << row.name;
        EXPECT_EQ(bertWith(row.changes).profile.parameters, row.parameters) << row.name;
        EXPECT_EQ(bertWith(row.changes, {}).profile.parameters, row.parameters) << row.name;
    }
    EXPECT_FALSE(isEncoderConfig(JsonDocument(bertConfigWith(R"({"is_decoder": true})"), {})));
}

TEST(EncoderConfig, CountsDebertasScoresAgainstPositions) {
    // In each of 12 layers, two products of 128 x 768 by 768 x 512. DeBERTa has no pooler.
    EXPECT_EQ(bertWith(debertaV3Changes).profile.flopsPerItem.value().value,
              22'348'431'360 - 2.0 * 768 * 768 + 12 * 2 * (2.0 * 128 * 768 * 512));
}

TEST(EncoderConfig, NeedsALengthThatTheModelCanRead) {
    EXPECT_TRUE(bertWith("{}", {}).needsShape.value().isSequence);
    const auto isRefusedFor = [](const char* cause) { return testing::ThrowsMessage<InputError>(HasSubstr(cause)); };
    EXPECT_THAT([] { bertWith("{}", {513}); }, isRefusedFor("1 to 512 tokens"));
    EXPECT_THAT([] { bertWith(R"({"model_type": "roberta", "max_position_embeddings": 514})", {513}); },
                isRefusedFor("1 to 512 tokens"));
    EXPECT_THAT([] { bertWith("{}", {3, 224, 224}); }, isRefusedFor("one number"));
    EXPECT_THAT([] { bertWith(R"({"hidden_size": null})"); }, isRefusedFor("hidden_size"));
    EXPECT_THAT(bertWith(R"({"architectures": ["BertForMaskedLM"]})").warnings,
                testing::ElementsAre(HasSubstr("head")));
}

TEST(EncoderConfig, WhateverIsReadFromADamagedFileSurvivesAsAProfile) {
    const std::string clean = bertConfigWith(debertaV3Changes);
    std::mt19937 random(5);
    int read = 0;
    for (int trial = 0; trial < 400; ++trial) {
        std::string text = clean;
        text[random() % text.size()] = "0199-.e\"x"[random() % 9];
        ModelProfile profile;
        try {
            const JsonDocument document(text, "config.json");
            if (!isEncoderConfig(document))
                continue;
            profile = readEncoderConfig(document, {64}).profile;
        } catch (const InputError&) {
            continue;
        }
        ++read;
        ASSERT_EQ(parseProfile(profileToJson(profile), "saved", builtinCatalog()), profile) << text;
    }
    EXPECT_GT(read, 20);
}

} // namespace
} // namespace inferplan

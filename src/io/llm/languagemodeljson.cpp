#include "io/llm/languagemodeljson.h"

#include "core/explain/decode.h"

namespace inferplan {

void readSection(JsonValue object, std::optional<LanguageModel>& model) {
    object.allowFields(
        {"name", "parameters", "active_parameters", "weight_bits", "kv_values_per_token", "context_limit", "caveats"});
    const double parameters = object.at("parameters").number(1, limits::maxParameters);
    model = {.name = object.at("name").text(),
             .parameters = parameters,
             .activeParameters = parameters,
             .bitsPerWeight = object.at("weight_bits").number(limits::minWeightBits, limits::maxWeightBits),
             .cacheValuesPerToken = object.at("kv_values_per_token").number(1, limits::maxParameters)};
    if (const auto active = object.find("active_parameters"))
        model->activeParameters = active->number(1, parameters);
    if (const auto limit = object.find("context_limit"))
        model->contextLimit = limit->integer(1, limits::maxContextTokens);
    object.read("caveats", model->caveats);
}

JsonBuilder sectionObject(const LanguageModel& model) {
    return JsonBuilder::object()
        .set("name", model.name)
        .set("parameters", model.parameters)
        .setUnless("active_parameters", model.activeParameters, model.parameters)
        .set("weight_bits", model.bitsPerWeight)
        .set("kv_values_per_token", model.cacheValuesPerToken)
        .setUnless("context_limit", model.contextLimit)
        .setUnless("caveats", model.caveats);
}

} // namespace inferplan

#include "io/profile/profilejson.h"

#include "i18n/phrase.h"
#include "io/scenario/checks.h"

#include <algorithm>

namespace inferplan {
namespace {

constexpr int profileFormatVersion = 1;

/// Checked here because the curve averages the points of one batch size, which could hide a bad one.
Seconds readBatchTime(JsonValue time) {
    static_cast<void>(time.number(inMilliseconds(limits::minTime), inMilliseconds(limits::maxTime)));
    return time.milliseconds();
}

BatchPoint readBatchPoint(JsonValue point) {
    if (point.type() == JsonType::Object) {
        point.allowFields({"batch", "latency_ms"});
        return {point.at("batch").integer(1, limits::maxTimedBatch), readBatchTime(point.at("latency_ms"))};
    }
    if (point.type() != JsonType::List || point.items().size() != 2)
        point.fail(phrase("Write a point as a batch size and its time in milliseconds, such as [8, 12.5]."));
    return {point.items()[0].integer(1, limits::maxTimedBatch), readBatchTime(point.items()[1])};
}

BatchCurve readBatchCurve(JsonValue timing) {
    const bool isLine = timing.find("fixed_ms") || timing.find("per_item_ms") || timing.find("known_up_to_batch");
    const bool isPoint = timing.find("batch") || timing.find("latency_ms");
    const auto table = timing.find("points");
    if (std::ranges::count(std::initializer_list<bool>{isLine, isPoint, table.has_value()}, true) != 1) {
        timing.fail(phrase("Give the times in exactly one way: \"latency_ms\" at one \"batch\", a list of \"points\", "
                           "or \"fixed_ms\" with \"per_item_ms\"."));
    }
    if (isLine) {
        BatchLine line{.perItem = timing.at("per_item_ms").milliseconds()};
        std::optional<int> knownUpTo;
        // Not by find(): a null here is a fit that failed, and taking it for zero would flatter the model.
        for (const JsonValue& field : timing.fields()) {
            if (field.key() == "fixed_ms")
                line.fixed = field.milliseconds();
        }
        timing.read("known_up_to_batch", knownUpTo);
        return BatchCurve::fromLine(line, knownUpTo);
    }
    if (isPoint) {
        const auto batch = timing.find("batch");
        return BatchCurve::fromPoints(
            {{batch ? batch->integer(1, limits::maxTimedBatch) : 1, readBatchTime(timing.at("latency_ms"))}});
    }
    std::vector<BatchPoint> points;
    std::ranges::transform(table->items(), std::back_inserter(points), readBatchPoint);
    if (points.empty())
        table->fail(phrase("Add at least one point, such as [8, 12.5] for a batch of 8 in 12.5 ms."));
    return BatchCurve::fromPoints(std::move(points));
}

Timing readTiming(JsonValue object) {
    object.allowFields({"device", "cores", "precision", "runtime", "basis", "includes_transfers", "batch", "latency_ms",
                        "points", "fixed_ms", "per_item_ms", "known_up_to_batch", "source", "on_request"});
    Timing timing{.device = object.at("device").text()};
    object.read("cores", timing.cores);
    object.read("precision", timing.precision);
    object.read("runtime", timing.runtime);
    object.read("basis", timing.basis);
    object.read("includes_transfers", timing.includesTransfers);
    object.read("on_request", timing.onRequest);
    object.read("source", timing.source);
    timing.curve = readBatchCurve(object);
    return timing;
}

JsonBuilder timingObject(const Timing& timing) {
    auto object = JsonBuilder::object();
    object.set("device", timing.device)
        .setUnless("cores", timing.cores, 1)
        .set("precision", timing.precision)
        .setUnless("runtime", timing.runtime)
        .set("basis", timing.basis)
        .setUnless("includes_transfers", timing.includesTransfers)
        .setUnless("on_request", timing.onRequest);
    if (timing.curve.points().empty()) {
        object.set("fixed_ms", timing.curve.line().fixed)
            .set("per_item_ms", timing.curve.line().perItem)
            .setUnless("known_up_to_batch", timing.curve.knownUpTo());
    } else {
        auto points = JsonBuilder::list();
        for (const BatchPoint& point : timing.curve.points())
            points.add(JsonBuilder::object().set("batch", point.batch).set("latency_ms", point.time));
        object.set("points", std::move(points));
    }
    return object.setUnless("source", timing.source);
}

Layer readLayer(JsonValue object) {
    object.allowFields({"name", "kind", "flops", "parameters", "input_values", "output_values", "kernels"});
    Layer layer{.kind = object.at("kind").as<LayerKind>()};
    object.read("name", layer.name);
    object.read("flops", layer.flops);
    object.read("parameters", layer.parameters);
    object.read("input_values", layer.inputValues);
    object.read("output_values", layer.outputValues);
    object.read("kernels", layer.kernels);
    return layer;
}

JsonBuilder layerObject(const Layer& layer) {
    return JsonBuilder::object()
        .setUnless("name", layer.name)
        .set("kind", layer.kind)
        .setUnless("flops", layer.flops)
        .setUnless("parameters", layer.parameters)
        .setUnless("input_values", layer.inputValues)
        .setUnless("output_values", layer.outputValues)
        .setUnless("kernels", layer.kernels, 1);
}

template <class Entry>
void setEntries(JsonBuilder& object, std::string_view key, const std::vector<Entry>& entries,
                JsonBuilder (*write)(const Entry&)) {
    if (entries.empty())
        return;
    auto list = JsonBuilder::list();
    for (const Entry& entry : entries)
        list.add(write(entry));
    object.set(key, std::move(list));
}

} // namespace

ModelProfile readProfileObject(JsonValue object) {
    object.checkFormatVersion(profileFormatVersion);
    object.allowFields({"format_version", "id", "name", "item", "flops_per_item", "parameters", "input_shape",
                        "output_values", "activation_values", "preprocess_ms", "source", "timings", "layers",
                        "classical"});
    ModelProfile profile{.name = object.at("name").text()};
    object.read("id", profile.id);
    object.read("flops_per_item", profile.flopsPerItem);
    object.read("parameters", profile.parameters);
    object.read("input_shape", profile.inputShape);
    profile.item = itemOfShape(profile.inputShape);
    object.read("item", profile.item);
    object.read("classical", profile.classical);
    object.read("output_values", profile.outputValues);
    object.read("activation_values", profile.activationValues);
    object.read("preprocess_ms", profile.preprocessTime);
    object.read("source", profile.source);
    std::ranges::transform(object.itemsAt("timings"), std::back_inserter(profile.timings), readTiming);
    std::ranges::transform(object.itemsAt("layers"), std::back_inserter(profile.layers), readLayer);
    return profile;
}

JsonBuilder profileObject(const ModelProfile& profile) {
    auto object = JsonBuilder::object();
    object.set("format_version", profileFormatVersion)
        .setUnless("id", profile.id)
        .set("name", profile.name)
        .set("item", profile.item)
        .setUnless("classical", profile.classical)
        .setUnless("flops_per_item", profile.flopsPerItem)
        .setUnless("parameters", profile.parameters)
        .setUnless("input_shape", profile.inputShape)
        .setUnless("output_values", profile.outputValues)
        .setUnless("activation_values", profile.activationValues)
        .setUnless("preprocess_ms", profile.preprocessTime)
        .setUnless("source", profile.source);
    setEntries(object, "timings", profile.timings, timingObject);
    setEntries(object, "layers", profile.layers, layerObject);
    return object;
}

} // namespace inferplan

#include "io/onnx/operation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace inferplan::graph {
namespace {

using Unary = double (*)(double);
using Binary = double (*)(double, double);

constexpr double truth(bool value) {
    return value ? 1 : 0;
}

const std::map<std::string_view, Unary>& unaryFunctions() {
    static const std::map<std::string_view, Unary> functions{
        {"Abs", [](double x) { return std::abs(x); }},         {"Ceil", [](double x) { return std::ceil(x); }},
        {"Floor", [](double x) { return std::floor(x); }},     {"Neg", [](double x) { return -x; }},
        {"Not", [](double x) { return truth(x == 0); }},       {"Reciprocal", [](double x) { return 1 / x; }},
        {"Relu", [](double x) { return std::max(0.0, x); }},   {"Sqrt", [](double x) { return std::sqrt(x); }},
        {"Round", [](double x) { return std::nearbyint(x); }}, {"Log", [](double x) { return std::log(x); }}};
    return functions;
}

const std::map<std::string_view, Binary>& binaryFunctions() {
    static const std::map<std::string_view, Binary> functions{
        {"Add", [](double a, double b) { return a + b; }},
        {"Sum", [](double a, double b) { return a + b; }},
        {"Sub", [](double a, double b) { return a - b; }},
        {"Mul", [](double a, double b) { return a * b; }},
        {"Div", [](double a, double b) { return a / b; }},
        {"Mod", [](double a, double b) { return a - b * std::floor(a / b); }},
        {"Pow", [](double a, double b) { return std::pow(a, b); }},
        {"Min", [](double a, double b) { return std::min(a, b); }},
        {"Max", [](double a, double b) { return std::max(a, b); }},
        {"Equal", [](double a, double b) { return truth(a == b); }},
        {"Less", [](double a, double b) { return truth(a < b); }},
        {"LessOrEqual", [](double a, double b) { return truth(a <= b); }},
        {"Greater", [](double a, double b) { return truth(a > b); }},
        {"GreaterOrEqual", [](double a, double b) { return truth(a >= b); }},
        {"And", [](double a, double b) { return truth(a != 0 && b != 0); }},
        {"Or", [](double a, double b) { return truth(a != 0 || b != 0); }},
        {"Xor", [](double a, double b) { return truth((a != 0) != (b != 0)); }},
        {"ReduceSum", [](double a, double b) { return a + b; }},
        {"ReduceProd", [](double a, double b) { return a * b; }},
        {"ReduceMin", [](double a, double b) { return std::min(a, b); }},
        {"ReduceMax", [](double a, double b) { return std::max(a, b); }}};
    return functions;
}

/// Rounds as the tensor's type would. Single precision matters: an exported Resize takes floor(size x scale) in it.
void storeRounded(Tensor& tensor, Values values) {
    const bool isInteger = tensor.type != ElementType::Real;
    for (double& value : values) {
        if (isInteger)
            value = std::trunc(value);
        else if (std::abs(value) < 1e38)
            value = static_cast<float>(value);
    }
    tensor.values = std::move(values);
}

void keepShape(Operation& operation) {
    operation.setShape(operation.shape(0));
}

void keepShapeInAllOutputs(Operation& operation) {
    for (std::size_t output = 0; output < operation.outputs.size(); ++output)
        operation.setShape(operation.shape(0), output);
}

void applyUnary(Operation& operation) {
    keepShape(operation);
    const auto function = unaryFunctions().find(operation.node.op);
    if (function == unaryFunctions().end() || !canFold(operation))
        return;
    Values values = operation.values(0);
    std::ranges::transform(values, values.begin(), function->second);
    storeRounded(operation.outputs[0], std::move(values));
}

void applyClip(Operation& operation) {
    keepShape(operation);
    if (!canFold(operation) || operation.inputs.size() == 1)
        return;
    Values values = operation.values(0);
    for (double& value : values) {
        value = operation.hasInput(1) ? std::max(value, operation.values(1).at(0)) : value;
        value = operation.hasInput(2) ? std::min(value, operation.values(2).at(0)) : value;
    }
    operation.outputs[0].values = std::move(values);
}

Shape broadcastOfInputs(const Operation& operation) {
    Shape shape = operation.shape(0);
    if (operation.integer("broadcast", 0) != 0) // Before opset 7 the second input was fitted to the first.
        return shape;
    for (std::size_t index = 1; index < operation.inputs.size(); ++index)
        shape = broadcast(shape, operation.shape(index));
    return shape;
}

void applyBinary(Operation& operation) {
    const Shape shape = broadcastOfInputs(operation);
    operation.setShape(shape);
    const auto function = binaryFunctions().find(operation.node.op);
    if (function == binaryFunctions().end() || !canFold(operation))
        return;
    Values values = broadcastValues(operation.inputs[0], shape);
    for (std::size_t index = 1; index < operation.inputs.size(); ++index)
        std::ranges::transform(values, broadcastValues(operation.inputs[index], shape), values.begin(),
                               function->second);
    storeRounded(operation.outputs[0], std::move(values));
}

void applyWhere(Operation& operation) {
    const Shape shape = broadcastOfInputs(operation);
    operation.setShape(shape);
    operation.outputs[0].type = operation.inputs.at(2).type;
    if (!canFold(operation))
        return;
    const Values condition = broadcastValues(operation.inputs[0], shape);
    const Values otherwise = broadcastValues(operation.inputs[2], shape);
    Values values = broadcastValues(operation.inputs[1], shape);
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = condition[index] != 0 ? values[index] : otherwise[index];
    operation.outputs[0].values = std::move(values);
}

void applyCast(Operation& operation) {
    Tensor& result = operation.outputs[0];
    result.type = operation.hasInput(1) ? operation.inputs[1].type : elementTypeOf(operation.integer("to", 1));
    keepShape(operation);
    if (operation.inputs[0].values)
        storeRounded(result, operation.values(0));
}

void applyIdentity(Operation& operation) {
    operation.outputs[0] = operation.inputs.at(0);
    keepShapeInAllOutputs(operation);
}

void applyQuantise(Operation& operation) {
    operation.outputs[0].type = operation.hasInput(2) ? operation.inputs[2].type : ElementType::Real;
    keepShape(operation);
    operation.setShape({}, 1);
    operation.setShape({}, 2);
}

void applyReduce(Operation& operation) {
    const Shape& input = operation.shape(0);
    const bool picksIndex = operation.node.op.starts_with("Arg");
    const Shape axes = picksIndex ? Shape{operation.integer("axis", 0)} : operation.integers("axes", 1);
    std::vector<bool> reduced(input.size(), axes.empty() && operation.integer("noop_with_empty_axes", 0) == 0);
    for (const std::int64_t axis : axes)
        reduced[axisIndex(axis, input.size())] = true;
    Shape shape;
    for (std::size_t axis = 0; axis < input.size(); ++axis) {
        if (!reduced[axis] || operation.integer("keepdims", 1) != 0)
            shape.push_back(reduced[axis] ? 1 : input[axis]);
    }
    operation.setShape(shape);
    const auto function = binaryFunctions().find(operation.node.op);
    if (function != binaryFunctions().end() && canFold(operation) && product(shape) == 1 && product(input) > 0) {
        const Values& values = operation.values(0);
        operation.outputs[0].values =
            Values{std::accumulate(values.begin() + 1, values.end(), values[0], function->second)};
    }
}

void applyTopK(Operation& operation) {
    Shape shape = operation.shape(0);
    shape[operation.axis(-1)] = operation.integers("k", 1).at(0);
    operation.setShape(shape);
    operation.setShape(shape, 1);
}

void applyEmbedding(Operation& operation) {
    Shape shape = operation.shape(0);
    operation.setShape({shape.at(0)}, 1);
    shape.push_back(operation.shape(2).at(1));
    operation.setShape(shape);
    operation.setShape(shape, 2);
}

void applyGatedActivation(Operation& operation) {
    Shape shape = operation.shape(0);
    shape.at(shape.size() - 1) /= 2;
    operation.setShape(shape);
}

} // namespace

std::vector<OperatorFamily> elementwiseOperators() {
    return {
        {"Abs Acos Acosh Asin Asinh Atan Atanh BatchNormalization BiasAdd BiasGelu BitwiseNot Ceil Celu Cos Cosh Elu "
         "Erf Exp FastGelu Floor Gelu HardSigmoid HardSwish ImageScaler IsInf IsNaN LeakyRelu Log Mish Neg Not PRelu "
         "QuickGelu Reciprocal Relu RotaryEmbedding Round Selu Shrink Sigmoid Sign Sin Sinh Softplus Softsign Sqrt "
         "Swish Tan Tanh ThresholdedRelu Trilu",
         Role::Elementwise, applyUnary},
        {"Add And BitShift BitwiseAnd BitwiseOr BitwiseXor Div Equal Greater GreaterOrEqual Less LessOrEqual Max Mean "
         "Min Mod Mul Or Pow Sub Sum Xor",
         Role::Elementwise, applyBinary},
        {"Clip", Role::Elementwise, applyClip},
        {"Where", Role::Elementwise, applyWhere},
        {"BiasSplitGelu", Role::Elementwise, applyGatedActivation},
        {"Cast CastLike", Role::View, applyCast},
        {"Identity Dropout DequantizeLinear", Role::View, applyIdentity},
        {"QuantizeLinear", Role::View, applyQuantise},
        {"DynamicQuantizeLinear", Role::Normalisation, applyQuantise},
        {"BiasSoftmax CumSum GroupNorm GroupNormalization Hardmax InstanceNormalization LRN LayerNormalization "
         "LogSoftmax LpNormalization MeanVarianceNormalization RMSNormalization SimplifiedLayerNormalization Softmax",
         Role::Normalisation, keepShape},
        {"SkipLayerNormalization SkipSimplifiedLayerNormalization SkipGroupNorm", Role::Normalisation,
         keepShapeInAllOutputs},
        {"ArgMax ArgMin ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd "
         "ReduceSum ReduceSumSquare",
         Role::Reduction, applyReduce},
        {"TopK", Role::Reduction, applyTopK},
        {"EmbedLayerNormalization", Role::Movement, applyEmbedding},
        {"Scatter ScatterElements ScatterND ReverseSequence EyeLike RandomNormalLike RandomUniformLike Bernoulli",
         Role::Movement, keepShape},
    };
}

} // namespace inferplan::graph

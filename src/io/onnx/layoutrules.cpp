#include "io/onnx/operation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace inferplan::graph {
namespace {

void setIntegers(Operation& operation, Shape shape, Values values) {
    operation.setShape(std::move(shape));
    Tensor& result = operation.outputs[0];
    result = {.shape = result.shape, .values = std::move(values), .type = ElementType::Integer, .isConstant = true};
}

/// The same values under another shape.
void setView(Operation& operation, Shape shape) {
    requireFit(product(shape) == product(operation.shape(0)));
    operation.setShape(std::move(shape));
    operation.outputs[0].values = operation.inputs[0].values;
}

Shape evenSteps(std::int64_t count, std::int64_t first, std::int64_t step) {
    Shape steps(count);
    for (std::int64_t index = 0; index < count; ++index)
        steps[index] = first + index * step;
    return steps;
}

/// The offsets that copy a tensor unchanged.
std::vector<Shape> plainOffsets(const Shape& shape) {
    const Shape strides = stridesOf(shape);
    std::vector<Shape> offsets(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        offsets[axis] = evenSteps(std::min<std::int64_t>(shape[axis], largestFoldedTensor), 0, strides[axis]);
    return offsets;
}

void applyConstant(Operation& operation) {
    requireFit(!operation.node.attributes.empty());
    const auto& [name, attribute] = *operation.node.attributes.begin();
    Tensor& result = operation.outputs[0];
    if (attribute.tensor) {
        result = *attribute.tensor;
    } else {
        const bool isList = name.ends_with('s');
        requireFit(isList || attribute.numbers.size() == 1);
        setIntegers(operation, isList ? Shape{std::ssize(attribute.numbers)} : Shape{}, attribute.numbers);
        result.type = name.starts_with("value_float") ? ElementType::Real : ElementType::Integer;
    }
    result.origin = operation.node.outputs[0];
}

void applyConstantOfShape(Operation& operation) {
    operation.setShape(toIntegers(operation.values(0)));
    Tensor fill{.values = Values{0}};
    if (const auto found = operation.node.attributes.find("value"); found != operation.node.attributes.end())
        fill = found->second.tensor.value_or(fill);
    Tensor& result = operation.outputs[0];
    result.type = fill.type;
    // With a stored shape it stands for a weight, as in models that were stripped of theirs.
    result.origin = operation.inputs[0].origin.empty() ? "" : operation.node.outputs[0];
    if (canFold(operation) && fill.values)
        result.values = Values(static_cast<std::size_t>(result.size()), fill.values->at(0));
}

void applyShape(Operation& operation) {
    const Shape& shape = operation.shape(0);
    const auto bound = [rank = std::ssize(shape)](std::int64_t axis) {
        return std::clamp<std::int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
    };
    const std::int64_t start = bound(operation.integer("start", 0));
    const std::int64_t end = std::max(start, bound(operation.integer("end", std::ssize(shape))));
    setIntegers(operation, {end - start}, Values(shape.begin() + start, shape.begin() + end));
}

void applySize(Operation& operation) {
    setIntegers(operation, {}, {product(operation.shape(0))});
}

void applyRange(Operation& operation) {
    const double start = operation.values(0).at(0);
    const double step = operation.values(2).at(0);
    const std::int64_t count =
        std::max<std::int64_t>(0, toInteger(std::ceil((operation.values(1).at(0) - start) / step)));
    operation.setShape({count});
    if (!canFold(operation))
        return;
    Values& values = operation.outputs[0].values.emplace(count);
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = start + step * static_cast<double>(index);
}

void applyReshape(Operation& operation) {
    Shape shape = operation.integers("shape", 1);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] == 0 && operation.integer("allowzero", 0) == 0)
            shape[axis] = operation.shape(0).at(axis);
    }
    if (const auto open = std::ranges::find(shape, -1); open != shape.end())
        *open = toInteger(product(operation.shape(0)) / -product(shape));
    setView(operation, std::move(shape));
}

void applyFlatten(Operation& operation) {
    const Shape& input = operation.shape(0);
    const bool atEnd = operation.integer("axis", 1) == std::ssize(input);
    const auto split = input.begin() + (atEnd ? std::ssize(input) : static_cast<std::ptrdiff_t>(operation.axis(1)));
    setView(operation, {toInteger(product({input.begin(), split})), toInteger(product({split, input.end()}))});
}

void applySqueeze(Operation& operation) {
    Shape shape = operation.shape(0);
    const Shape axes = operation.integers("axes", 1);
    constexpr std::int64_t dropped = -1;
    for (const std::int64_t axis : axes)
        shape[axisIndex(axis, shape.size())] = dropped;
    std::erase(shape, axes.empty() ? 1 : dropped);
    setView(operation, std::move(shape));
}

void applyUnsqueeze(Operation& operation) {
    Shape shape = operation.shape(0);
    Shape axes = operation.integers("axes", 1);
    for (std::int64_t& axis : axes)
        axis = static_cast<std::int64_t>(axisIndex(axis, shape.size() + axes.size()));
    std::ranges::sort(axes);
    for (const std::int64_t axis : axes) {
        requireFit(axis <= std::ssize(shape));
        shape.insert(shape.begin() + axis, 1);
    }
    setView(operation, std::move(shape));
}

void applyTranspose(Operation& operation) {
    const Shape& input = operation.shape(0);
    Shape order = operation.integers("perm");
    if (order.empty())
        order = evenSteps(std::ssize(input), std::ssize(input) - 1, -1);
    Shape shape(order.size());
    std::ranges::transform(order, shape.begin(), [&](std::int64_t axis) { return input.at(axis); });
    operation.setShape(shape);
    if (!canFold(operation))
        return;
    const std::vector<Shape> plain = plainOffsets(input);
    std::vector<Shape> offsets(order.size());
    std::ranges::transform(order, offsets.begin(), [&](std::int64_t axis) { return plain.at(axis); });
    operation.outputs[0].values = gatherByOffsets(operation.values(0), offsets);
}

void applySlice(Operation& operation) {
    const Shape& input = operation.shape(0);
    const Shape starts = operation.integers("starts", 1);
    const Shape ends = operation.integers("ends", 2);
    const Shape axes = operation.integers("axes", 3);
    const Shape steps = operation.integers("steps", 4);
    Shape shape = input;
    Shape firsts(input.size(), 0);
    Shape strides(input.size(), 1);
    for (std::size_t index = 0; index < starts.size(); ++index) {
        const std::size_t axis =
            axisIndex(axes.empty() ? static_cast<std::int64_t>(index) : axes.at(index), input.size());
        const std::int64_t step = steps.empty() ? 1 : steps.at(index);
        requireFit(step != 0);
        const std::int64_t size = input[axis];
        const std::int64_t shift = step < 0 ? -1 : 0;
        const auto bound = [&](std::int64_t at) { return std::clamp(at < 0 ? at + size : at, shift, size + shift); };
        firsts[axis] = bound(starts[index]);
        const auto span = static_cast<double>(bound(ends.at(index)) - firsts[axis]);
        shape[axis] = std::max<std::int64_t>(0, toInteger(std::ceil(span / static_cast<double>(step))));
        strides[axis] = shape[axis] > 1 ? step : 0;
    }
    operation.setShape(shape);
    if (!canFold(operation))
        return;
    const Shape inputStrides = stridesOf(input);
    std::vector<Shape> offsets(input.size());
    for (std::size_t axis = 0; axis < input.size(); ++axis)
        offsets[axis] = evenSteps(shape[axis], firsts[axis] * inputStrides[axis], strides[axis] * inputStrides[axis]);
    operation.outputs[0].values = gatherByOffsets(operation.values(0), offsets);
}

void applyGather(Operation& operation) {
    const Shape& input = operation.shape(0);
    const Shape& indices = operation.shape(1);
    const std::size_t axis = operation.axis(0);
    Shape shape = input;
    shape.insert(shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis)), indices.begin(), indices.end());
    operation.setShape(shape);
    if (!operation.inputs[0].isConstant && operation.inputs[1].isConstant && product(indices) == 1)
        operation.role = Role::View; // One slice, as when a fused projection is taken apart.
    if (!canFold(operation))
        return;
    std::vector<Shape> offsets = plainOffsets(input);
    Shape picked = toIntegers(operation.values(1));
    for (std::int64_t& index : picked)
        index = offsets[axis].at(axisIndex(index, input[axis]));
    offsets[axis] = picked;
    operation.outputs[0].values = gatherByOffsets(operation.values(0), offsets);
}

void applyGatherElements(Operation& operation) {
    operation.setShape(operation.shape(1));
}

void applyGatherNd(Operation& operation) {
    const Shape& input = operation.shape(0);
    Shape shape = operation.shape(1);
    const std::int64_t consumed = shape.at(shape.size() - 1) + operation.integer("batch_dims", 0);
    requireFit(consumed >= 0 && consumed <= std::ssize(input));
    shape.pop_back();
    shape.insert(shape.end(), input.begin() + consumed, input.end());
    operation.setShape(shape);
}

void applyConcat(Operation& operation) {
    Shape shape = operation.shape(0);
    const std::size_t axis = operation.axis(0);
    for (std::size_t index = 1; index < operation.inputs.size(); ++index) {
        Shape other = operation.shape(index);
        shape[axis] += other.at(axis);
        other[axis] = shape[axis];
        requireFit(other == shape || operation.inputs[index].size() == 0);
    }
    operation.setShape(shape);
    if (!canFold(operation))
        return;
    const auto blocks =
        static_cast<std::ptrdiff_t>(product({shape.begin(), shape.begin() + static_cast<std::ptrdiff_t>(axis)}));
    Values values;
    for (std::ptrdiff_t block = 0; block < blocks; ++block) {
        for (const Tensor& input : operation.inputs) {
            const std::ptrdiff_t length = std::ssize(*input.values) / blocks;
            std::copy_n(input.values->begin() + block * length, length, std::back_inserter(values));
        }
    }
    operation.outputs[0].values = std::move(values);
}

Shape equalParts(std::int64_t total, std::int64_t each) {
    requireFit(each > 0 && total / each <= 100'000);
    Shape parts(total / each, each);
    if (total % each != 0)
        parts.push_back(total % each);
    return parts;
}

void applySplit(Operation& operation) {
    Shape shape = operation.shape(0);
    const std::size_t axis = operation.axis(0);
    Shape parts = operation.integers("split", 1);
    if (const auto count = std::ssize(operation.outputs); parts.empty())
        parts = equalParts(shape[axis], (shape[axis] + count - 1) / count);
    requireFit(std::reduce(parts.begin(), parts.end()) == shape[axis]);
    std::int64_t start = 0;
    for (std::size_t output = 0; output < operation.outputs.size(); ++output) {
        shape[axis] = parts.at(output);
        operation.setShape(shape, output);
        if (const auto& values = operation.inputs[0].values; values && shape.size() == 1) {
            requireFit(start + shape[0] <= std::ssize(*values));
            operation.outputs[output].values.emplace(values->begin() + start, values->begin() + start + shape[0]);
        }
        start += shape[axis];
    }
}

void applySplitToSequence(Operation& operation) {
    const Shape& input = operation.shape(0);
    const std::size_t axis = operation.axis(0);
    Shape parts = operation.hasInput(1) ? toIntegers(operation.values(1)) : Shape{1};
    if (!operation.hasInput(1) || operation.shape(1).empty())
        parts = equalParts(input[axis], parts.at(0));
    operation.setShape(input);
    for (const std::int64_t part : parts) {
        Shape& shape = operation.outputs[0].sequence.emplace_back(input);
        shape[axis] = part;
        if (!operation.hasInput(1) && operation.integer("keepdims", 1) == 0)
            shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
    }
}

void applySequenceAt(Operation& operation) {
    const std::int64_t position = toInteger(operation.values(1).at(0));
    const std::vector<Shape>& sequence = operation.inputs[0].sequence;
    operation.setShape(sequence.at(position < 0 ? position + std::ssize(sequence) : position));
}

void setRepeated(Operation& operation, const Shape& shape) {
    operation.setShape(shape);
    if (canFold(operation))
        operation.outputs[0].values = broadcastValues(operation.inputs[0], shape);
}

void applyExpand(Operation& operation) {
    setRepeated(operation, broadcast(operation.shape(0), toIntegers(operation.values(1))));
}

void applyTile(Operation& operation) {
    Shape shape = operation.shape(0);
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        shape[axis] = toInteger(static_cast<double>(shape[axis]) * operation.values(1).at(axis));
    setRepeated(operation, shape);
}

void applyOneHot(Operation& operation) {
    Shape shape = operation.shape(0);
    const auto axis = static_cast<std::ptrdiff_t>(axisIndex(operation.integer("axis", -1), shape.size() + 1));
    shape.insert(shape.begin() + axis, toInteger(operation.values(1).at(0)));
    operation.setShape(shape);
}

} // namespace

std::vector<OperatorFamily> layoutOperators() {
    return {{"Constant", Role::View, applyConstant},
            {"ConstantOfShape", Role::View, applyConstantOfShape},
            {"Shape", Role::View, applyShape},
            {"Size", Role::View, applySize},
            {"Range", Role::View, applyRange},
            {"Reshape", Role::View, applyReshape},
            {"Flatten", Role::View, applyFlatten},
            {"Squeeze", Role::View, applySqueeze},
            {"Unsqueeze", Role::View, applyUnsqueeze},
            {"Slice", Role::View, applySlice},
            {"Split", Role::View, applySplit},
            {"SplitToSequence", Role::View, applySplitToSequence},
            {"SequenceAt", Role::View, applySequenceAt},
            {"Expand", Role::View, applyExpand},
            {"Transpose", Role::StridedView, applyTranspose},
            {"Gather", Role::Movement, applyGather},
            {"GatherElements", Role::Movement, applyGatherElements},
            {"GatherND", Role::Movement, applyGatherNd},
            {"Concat", Role::Movement, applyConcat},
            {"Tile", Role::Movement, applyTile},
            {"OneHot", Role::Movement, applyOneHot}};
}

} // namespace inferplan::graph

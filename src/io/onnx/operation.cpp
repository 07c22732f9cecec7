#include "io/onnx/operation.h"

#include <algorithm>
#include <cmath>

namespace inferplan::graph {
namespace {

constexpr double largestInteger = 1e15;

} // namespace

bool Operation::hasInput(std::size_t index) const {
    return index < node.inputs.size() && !node.inputs[index].empty();
}

const Shape& Operation::shape(std::size_t index) const {
    if (!inputs.at(index).shape)
        throw std::out_of_range("unknown shape");
    return *inputs[index].shape;
}

const Values& Operation::values(std::size_t index) const {
    if (!inputs.at(index).values)
        throw std::out_of_range("unknown values");
    return *inputs[index].values;
}

std::int64_t Operation::integer(std::string_view attribute, std::int64_t fallback) const {
    const Shape list = integers(attribute);
    return list.empty() ? fallback : list.front();
}

std::string_view Operation::text(std::string_view attribute) const {
    const auto found = node.attributes.find(attribute);
    return found == node.attributes.end() ? std::string_view() : found->second.text;
}

Shape Operation::integers(std::string_view attribute) const {
    const auto found = node.attributes.find(attribute);
    return found == node.attributes.end() ? Shape() : toIntegers(found->second.numbers);
}

Shape Operation::integers(std::string_view attribute, std::size_t input) const {
    return hasInput(input) ? toIntegers(values(input)) : integers(attribute);
}

std::size_t Operation::axis(std::int64_t fallback) const {
    return axisIndex(integer("axis", fallback), shape(0).size());
}

void Operation::setShape(Shape shape, std::size_t output) {
    constexpr std::size_t highestRank = 32;
    requireFit(shape.size() <= highestRank && product(shape) <= largestInteger &&
               std::ranges::all_of(shape, [](std::int64_t size) { return size >= 0 && size <= 1'000'000'000'000; }));
    if (output < outputs.size())
        outputs[output].shape = std::move(shape);
}

void requireFit(bool fits) {
    if (!fits)
        throw ShapeMismatch();
}

std::size_t axisIndex(std::int64_t axis, std::size_t rank) {
    const auto count = static_cast<std::int64_t>(rank);
    requireFit(axis >= -count && axis < count);
    return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

std::int64_t toInteger(double value) {
    return std::isnan(value) ? 0 : static_cast<std::int64_t>(std::clamp(value, -largestInteger, largestInteger));
}

Shape toIntegers(const Values& values) {
    Shape integers(values.size());
    std::ranges::transform(values, integers.begin(), toInteger);
    return integers;
}

Shape broadcast(const Shape& a, const Shape& b) {
    Shape result = a.size() >= b.size() ? a : b;
    const Shape& shorter = a.size() >= b.size() ? b : a;
    for (std::size_t index = 0; index < shorter.size(); ++index) {
        std::int64_t& size = result[result.size() - shorter.size() + index];
        requireFit(size == shorter[index] || size == 1 || shorter[index] == 1);
        size = size == 1 ? shorter[index] : size;
    }
    return result;
}

Shape stridesOf(const Shape& shape) {
    Shape strides(shape.size(), 1);
    for (std::size_t axis = shape.size(); axis > 1; --axis)
        strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
    return strides;
}

bool canFold(const Operation& operation) {
    const auto isSmall = [](std::int64_t size) { return size <= largestFoldedTensor; };
    const Tensor& result = operation.outputs.at(0);
    for (std::size_t index = 0; index < operation.inputs.size(); ++index) {
        if (operation.hasInput(index) && !operation.inputs[index].values)
            return false;
    }
    if (!result.shape || !std::ranges::all_of(*result.shape, isSmall))
        return false;
    // An axis of length zero must not hide long ones from the limit.
    Shape padded = *result.shape;
    std::ranges::replace(padded, 0, 1);
    return product(padded) <= largestFoldedTensor;
}

Values gatherByOffsets(const Values& source, const std::vector<Shape>& offsets) {
    Shape positions{0};
    for (const Shape& steps : offsets) {
        Shape next;
        next.reserve(positions.size() * steps.size());
        for (const std::int64_t position : positions) {
            for (const std::int64_t step : steps)
                next.push_back(position + step);
        }
        positions = std::move(next);
    }
    Values values(positions.size());
    std::ranges::transform(positions, values.begin(), [&](std::int64_t position) { return source.at(position); });
    return values;
}

Values broadcastValues(const Tensor& tensor, const Shape& shape) {
    Shape own = *tensor.shape;
    requireFit(own.size() <= shape.size());
    own.insert(own.begin(), shape.size() - own.size(), 1);
    const Shape strides = stridesOf(own);
    std::vector<Shape> offsets(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        for (std::int64_t position = 0; position < shape[axis]; ++position)
            offsets[axis].push_back(own[axis] > 0 ? position % own[axis] * strides[axis] : 0);
    }
    return gatherByOffsets(*tensor.values, offsets);
}

} // namespace inferplan::graph

#include "io/onnx/inputs.h"

#include "core/text/inputerror.h"
#include "core/text/strings.h"
#include "i18n/phrase.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace inferplan::graph {
namespace {

using Axes = std::vector<Axis>;

constexpr std::size_t maxInputs = 5000;

bool nameHas(std::string_view name, std::string_view word) {
    return mentions(asciiLower(name), word);
}

bool isCache(const Declaration& input) {
    return nameHas(input.name, "past") || nameHas(input.name, "cache");
}

std::optional<std::size_t> batchAxisOf(const Axes& axes) {
    const auto named = std::ranges::find_if(axes, [](const Axis& axis) { return nameHas(axis.name, "batch"); });
    if (named != axes.end())
        return named - axes.begin();
    if (axes.size() == 3 && axes[0].size != 1 && axes[1].size == 1 && axes[2].size &&
        (axes[0].size || nameHas(axes[0].name, "seq")))
        return 1; // A sequence, as recurrent operators lay it out.
    const bool isLonePicture = axes.size() == 3 && axes[1].size.value_or(64) >= 64 &&
                               (axes[0].size == 3 || (axes[0].size >= 64 && axes[2].size == 3));
    return axes.size() < 2 || isLonePicture ? std::nullopt : std::optional<std::size_t>(0);
}

bool isOpen(const Declaration& input) {
    if (!input.axes)
        return true;
    const auto batchAxis = batchAxisOf(*input.axes);
    for (std::size_t axis = 0; axis < input.axes->size(); ++axis) {
        if (axis != batchAxis && !(*input.axes)[axis].size)
            return true;
    }
    return false;
}

bool haveSameAxes(const Declaration& a, const Declaration& b) {
    return a.axes && b.axes && a.axes->size() >= 2 &&
           std::ranges::equal(*a.axes, *b.axes, {}, &Axis::size, &Axis::size);
}

/// A streaming model is given its state with each request and returns the next one after its answer.
bool isRecurrentState(const Declaration& input, const Graph& graph) {
    const auto startsFromIt = [&input](const Node& node) {
        constexpr std::size_t firstInitialState = 5;
        return (node.op == "LSTM" || node.op == "GRU" || node.op == "RNN") && node.inputs.size() > firstInitialState &&
               std::find(node.inputs.begin() + firstInitialState, node.inputs.end(), input.name) != node.inputs.end();
    };
    if (nameHas(input.name, "state") || std::ranges::any_of(graph.nodes, startsFromIt))
        return true;
    return &input != &graph.inputs.front() && graph.outputs.size() > 1 &&
           std::any_of(graph.outputs.begin() + 1, graph.outputs.end(),
                       [&input](const Declaration& output) { return haveSameAxes(input, output); });
}

/// The input that a request carries: the one of highest rank, and among those an open one, then the largest.
const Declaration& mainInputOf(const Graph& graph) {
    if (graph.inputs.empty())
        throw InputError(phrase("it has no input"));
    if (graph.inputs.size() > maxInputs || graph.outputs.size() > maxInputs)
        throw InputError(phrase("it has more than {} inputs or outputs", maxInputs));
    return *std::ranges::max_element(graph.inputs, {}, [&graph](const Declaration& input) {
        double size = 1;
        for (const Axis& axis : input.axes.value_or(Axes()))
            size *= static_cast<double>(axis.size.value_or(1));
        const bool isAuxiliary = isCache(input) || nameHas(input.name, "mask") || isRecurrentState(input, graph);
        return std::tuple(!isAuxiliary, input.axes ? input.axes->size() : 0, isOpen(input), size);
    });
}

std::int64_t exampleSize(const Axes& axes, std::size_t axis) {
    const bool isPicture = axes.size() >= 4 || (axes.size() == 3 && !batchAxisOf(axes));
    if (!isPicture)
        return 128;
    return nameHas(axes[axis].name, "channel") || (axis == 1 && axes.size() == 4 && axes[3].size != 3) ? 3 : 224;
}

template <class Size>
std::string spellShape(const std::vector<Size>& shape) {
    return fmt::format("{}", fmt::join(shape, "x"));
}

std::vector<std::string> spellAxes(const Axes& axes) {
    std::vector<std::string> spelt;
    for (const auto& [size, name] : axes) {
        const std::string open = name.empty() ? "?" : name;
        spelt.push_back(size ? std::to_string(*size) : open);
    }
    return spelt;
}

/// With no declared rank the given shape is all there is, and a leading 1 is its batch.
Axes axesOfMainInput(const Declaration& input, const std::vector<int>& given) {
    if (input.axes)
        return *input.axes;
    if (given.empty())
        return Axes(4);
    return Axes(given.size() + (given[0] == 1 || given.size() >= 4 ? 0 : 1));
}

Shape sizeMainInput(const Declaration& input, const Axes& axes, const std::vector<int>& given) {
    const auto batchAxis = batchAxisOf(axes);
    Shape full(given.begin(), given.end());
    if (batchAxis && full.size() + 1 == axes.size() && !full.empty())
        full.insert(full.begin() + static_cast<std::ptrdiff_t>(*batchAxis), 1);
    else if (!batchAxis && full.size() == axes.size() + 1 && full[0] == 1)
        full.erase(full.begin());

    bool fits = full.empty() || full.size() == axes.size();
    Shape shape(axes.size());
    for (std::size_t axis = 0; fits && axis < axes.size(); ++axis) {
        if (axis == batchAxis) {
            shape[axis] = axes[axis].size.value_or(1);
        } else {
            shape[axis] = axes[axis].size.value_or(full.empty() ? exampleSize(axes, axis) : full[axis]);
            fits = shape[axis] > 0 && (full.empty() || shape[axis] == full[axis]);
        }
    }
    if (!fits)
        throw InputError(phrase("the shape {} does not fit its input \"{}\", which is {}", spellShape(given),
                                input.name, spellShape(spellAxes(axes))));
    if (product(shape) > 2e9)
        throw InputError(phrase("its input of {} has more than 2 billion values", spellShape(shape)));
    return shape;
}

/// Further inputs follow the main one: masks are as long as its tokens, and caches start empty.
Shape sizeFurtherInput(const Declaration& input, const Shape& main, SizedInputs& sized) {
    if (!input.axes)
        return main;
    const Axes& axes = *input.axes;
    Shape shape;
    bool assumed = false;
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const Axis& axis = axes[index];
        if (axis.size || sized.binding.axes.contains(axis.name)) {
            shape.push_back(axis.size ? *axis.size : sized.binding.axes.at(axis.name));
        } else if (index == batchAxisOf(axes) || axes.size() == 1) {
            shape.push_back(sized.batch);
        } else if (isCache(input) && !nameHas(input.name, "encoder")) {
            shape.push_back(0);
        } else {
            shape.push_back(axes.size() == main.size() ? main[index] : exampleSize(axes, index));
            assumed = assumed || axes.size() != main.size();
        }
    }
    if (product(shape) > 1e12)
        throw InputError(phrase("its input \"{}\" is too large to be real", input.name));
    if (assumed)
        sized.warnings.push_back(phrase("The input \"{}\" was taken to be {}.", input.name, spellShape(shape)));
    return shape;
}

void bindInput(Binding& binding, const std::string& name, const Axes& axes, const Shape& shape) {
    binding.inputs[name] = shape;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (!axes[axis].name.empty() && axes[axis].name != "?")
            binding.axes.emplace(axes[axis].name, shape[axis]);
    }
}

} // namespace

SizedInputs sizeInputs(const Graph& graph, const std::vector<int>& given) {
    const Declaration& main = mainInputOf(graph);
    const Axes axes = axesOfMainInput(main, given);
    const Shape shape = sizeMainInput(main, axes, given);
    const auto batchAxis = batchAxisOf(axes);

    SizedInputs sized{.batch = batchAxis ? shape[*batchAxis] : 1};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (axis != batchAxis)
            sized.itemShape.push_back(static_cast<int>(shape[axis]));
    }
    if (given.empty() && isOpen(main))
        sized.open = OpenInput{main.name, spellAxes(axes), spellShape(shape)};
    if (!batchAxis || axes[*batchAxis].size)
        sized.warnings.push_back(phrase("The file fixes the batch at {}, so a server cannot form other batches with "
                                        "it. The figures are for one item; export the model with a dynamic batch "
                                        "axis before you deploy it.",
                                        sized.batch));
    bindInput(sized.binding, main.name, axes, shape);
    for (const Declaration& input : graph.inputs) {
        if (input.name != main.name)
            bindInput(sized.binding, input.name, input.axes.value_or(Axes()), sizeFurtherInput(input, shape, sized));
    }
    if (std::ranges::any_of(graph.inputs, isCache))
        sized.warnings.push_back(phrase("The model takes a cache of earlier tokens. The figures are for one pass "
                                        "over the input, not for generating text."));
    return sized;
}

} // namespace inferplan::graph

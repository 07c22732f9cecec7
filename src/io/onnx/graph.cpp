#include "io/onnx/graph.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "io/onnx/wire.h"

#include <onnx/onnx_pb.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace inferplan::graph {
namespace {

template <class Element, class Field>
Values storedValues(const onnx::TensorProto& proto, const Field& typed) {
    if (!proto.has_raw_data())
        return Values(typed.begin(), typed.end());
    // Raw data is little-endian, as is every machine that the program is built for.
    std::vector<Element> elements(proto.raw_data().size() / sizeof(Element));
    std::copy_n(proto.raw_data().data(), elements.size() * sizeof(Element), reinterpret_cast<char*>(elements.data()));
    return Values(elements.begin(), elements.end());
}

Values valuesOf(const onnx::TensorProto& proto) {
    switch (proto.data_type()) {
    case onnx::TensorProto::FLOAT:
        return storedValues<float>(proto, proto.float_data());
    case onnx::TensorProto::DOUBLE:
        return storedValues<double>(proto, proto.double_data());
    case onnx::TensorProto::INT64:
        return storedValues<std::int64_t>(proto, proto.int64_data());
    case onnx::TensorProto::INT32:
        return storedValues<std::int32_t>(proto, proto.int32_data());
    case onnx::TensorProto::BOOL:
        return storedValues<std::uint8_t>(proto, proto.int32_data());
    default:
        return {};
    }
}

/// Names end up in JSON and on the screen, so other bytes than printable ASCII are spelt out.
std::string printable(const std::string& name) {
    std::string text;
    for (const char letter : name) {
        if (letter >= ' ' && letter <= '~')
            text += letter;
        else
            text += fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
    return text;
}

Tensor tensorOf(const onnx::TensorProto& proto) {
    Tensor tensor{.type = elementTypeOf(proto.data_type()), .isConstant = true, .origin = printable(proto.name())};
    const Shape shape(proto.dims().begin(), proto.dims().end());
    if (std::ranges::any_of(shape, [](std::int64_t size) { return size < 0; }) || product(shape) > 1e15)
        return tensor;
    tensor.shape = shape;
    if (tensor.size() <= largestFoldedTensor) {
        if (Values values = valuesOf(proto); static_cast<double>(values.size()) == tensor.size())
            tensor.values = std::move(values);
    }
    return tensor;
}

Declaration declarationOf(const onnx::ValueInfoProto& proto) {
    const auto& type = proto.type().tensor_type();
    Declaration declaration{.name = printable(proto.name()), .type = elementTypeOf(type.elem_type())};
    if (!type.has_shape())
        return declaration;
    declaration.axes.emplace();
    for (const auto& dim : type.shape().dim()) {
        Axis& axis = declaration.axes->emplace_back();
        axis.name = printable(dim.dim_param());
        if (dim.dim_value() > 0) // Some exporters write an open axis as -1 or 0.
            axis.size = dim.dim_value();
    }
    return declaration;
}

Graph graphOf(const onnx::GraphProto& proto);

Attribute attributeOf(const onnx::AttributeProto& proto) {
    Attribute attribute{.text = proto.s(), .reference = proto.ref_attr_name()};
    attribute.numbers.assign(proto.ints().begin(), proto.ints().end());
    attribute.numbers.insert(attribute.numbers.end(), proto.floats().begin(), proto.floats().end());
    if (proto.has_i() || proto.type() == onnx::AttributeProto::INT)
        attribute.numbers = {static_cast<double>(proto.i())};
    else if (proto.has_f() || proto.type() == onnx::AttributeProto::FLOAT)
        attribute.numbers = {proto.f()};
    if (proto.has_t())
        attribute.tensor = tensorOf(proto.t());
    if (proto.has_g())
        attribute.graph = std::make_shared<Graph>(graphOf(proto.g()));
    return attribute;
}

/// The format asks for producers before consumers, but runtimes accept any order, so some tools do not keep to it.
std::vector<Node> inRunningOrder(std::vector<Node> nodes) {
    std::map<std::string_view, std::size_t> producers;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (const std::string& output : nodes[index].outputs)
            producers.emplace(output, index);
    }
    producers.erase("");
    std::vector<std::vector<std::size_t>> consumers(nodes.size());
    std::vector<int> awaited(nodes.size());
    std::set<std::size_t> ready;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (const std::string& input : nodes[index].inputs) {
            if (const auto producer = producers.find(input); producer != producers.end()) {
                consumers[producer->second].push_back(index);
                ++awaited[index];
            }
        }
        if (awaited[index] == 0)
            ready.insert(index);
    }
    std::vector<Node> ordered;
    while (!ready.empty()) {
        const std::size_t index = ready.extract(ready.begin()).value();
        ordered.push_back(std::move(nodes[index]));
        for (const std::size_t consumer : consumers[index]) {
            if (--awaited[consumer] == 0)
                ready.insert(consumer);
        }
    }
    if (ordered.size() != nodes.size())
        throw InputError(phrase("its graph has a cycle"));
    return ordered;
}

std::vector<Node> nodesOf(const google::protobuf::RepeatedPtrField<onnx::NodeProto>& protos) {
    std::vector<Node> nodes;
    nodes.reserve(protos.size());
    for (const onnx::NodeProto& proto : protos) {
        Node& node = nodes.emplace_back();
        node = {printable(proto.op_type()), proto.domain()};
        std::ranges::transform(proto.input(), std::back_inserter(node.inputs), printable);
        std::ranges::transform(proto.output(), std::back_inserter(node.outputs), printable);
        for (const onnx::AttributeProto& attribute : proto.attribute())
            node.attributes.emplace(attribute.name(), attributeOf(attribute));
    }
    return inRunningOrder(std::move(nodes));
}

Graph graphOf(const onnx::GraphProto& proto) {
    Graph graph{.nodes = nodesOf(proto.node())};
    for (const onnx::TensorProto& tensor : proto.initializer())
        graph.initializers.emplace(printable(tensor.name()), tensorOf(tensor));
    for (const onnx::SparseTensorProto& sparse : proto.sparse_initializer()) {
        onnx::TensorProto dense;
        dense.set_name(sparse.values().name());
        dense.set_data_type(sparse.values().data_type());
        *dense.mutable_dims() = sparse.dims();
        graph.initializers.emplace(printable(dense.name()), tensorOf(dense));
    }
    for (const onnx::ValueInfoProto& input : proto.input()) {
        if (!graph.initializers.contains(printable(input.name())))
            graph.inputs.push_back(declarationOf(input));
    }
    std::ranges::transform(proto.output(), std::back_inserter(graph.outputs), declarationOf);
    std::ranges::transform(proto.value_info(), std::back_inserter(graph.intermediates), declarationOf);
    return graph;
}

Graph functionOf(const onnx::FunctionProto& proto) {
    Graph body{.nodes = nodesOf(proto.node())};
    const auto declare = [](const std::string& name) { return Declaration{printable(name)}; };
    std::ranges::transform(proto.input(), std::back_inserter(body.inputs), declare);
    std::ranges::transform(proto.output(), std::back_inserter(body.outputs), declare);
    return body;
}

} // namespace

double product(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), 1.0,
                           [](double total, std::int64_t size) { return total * static_cast<double>(size); });
}

double Tensor::size() const {
    return shape ? product(*shape) : 0;
}

ElementType elementTypeOf(std::int64_t dataType) {
    // These are the floats, and the integers of up to 16 bits. The numbers from 17 on are newer than the oldest ONNX
    // library that we build with, so it has no names for them.
    if ((dataType >= 1 && dataType <= 5) || dataType == 10 || dataType == 11 || (dataType >= 16 && dataType <= 23))
        return ElementType::Real;
    return dataType == onnx::TensorProto::INT32 ? ElementType::Int32 : ElementType::Integer;
}

Model loadModel(const std::filesystem::path& path) {
    onnx::ModelProto proto;
    if (!proto.ParseFromString(readWithoutWeights(path)) || proto.graph().node().empty())
        throw InputError(phrase("{} is not an ONNX model, or its graph is empty. Export it again.", path.string()));
    try {
        Model model{graphOf(proto.graph())};
        for (const onnx::FunctionProto& function : proto.functions())
            model.functions.emplace(std::pair(function.domain(), printable(function.name())), functionOf(function));
        return model;
    } catch (const InputError& error) {
        throw InputError(phrase("{} cannot be run: {}. Export it again.", path.string(), error.what()));
    }
}

} // namespace inferplan::graph

#include "io/onnx/trace.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"

#include <algorithm>
#include <charconv>
#include <ranges>

namespace inferplan::graph {
namespace {

constexpr int maxNodes = 200'000;
constexpr int maxCallDepth = 32;

std::vector<std::string_view> splitAt(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (const auto part : std::views::split(text, separator))
        parts.emplace_back(part.begin(), part.end());
    return parts;
}

const OperatorFamily* familyOf(std::string_view op) {
    static const auto families = [] {
        std::map<std::string_view, OperatorFamily> byName;
        for (const auto& table : {elementwiseOperators(), layoutOperators(), spatialOperators(), matrixOperators()}) {
            for (const OperatorFamily& family : table) {
                for (const std::string_view name : splitAt(family.names, ' '))
                    byName.emplace(name, family);
            }
        }
        return byName;
    }();
    const auto found = families.find(op);
    return found == families.end() ? nullptr : &found->second;
}

/// Returns null unless the node is an If that has the branch.
const Graph* branchOf(const Node& node, std::string_view name) {
    const auto branch = node.attributes.find(name);
    return node.op == "If" && !node.inputs.empty() && branch != node.attributes.end() ? branch->second.graph.get()
                                                                                      : nullptr;
}

/// One call of a function: how its names and attribute references map to the caller's.
struct Call {
    const Node* caller = nullptr;
    std::string prefix;
    std::map<std::string, std::string> arguments;
    int depth = 0;

    [[nodiscard]] std::string outerName(const std::string& name) const {
        const auto argument = arguments.find(name);
        if (argument != arguments.end())
            return argument->second;
        return name.empty() ? name : prefix + name;
    }

    [[nodiscard]] Node instantiate(Node node) const {
        for (std::string& name : node.inputs)
            name = outerName(name);
        for (std::string& name : node.outputs)
            name = outerName(name);
        for (auto& [name, attribute] : node.attributes) {
            if (caller && caller->attributes.contains(attribute.reference))
                attribute = caller->attributes.at(attribute.reference);
        }
        return node;
    }
};

class Tracer {
public:
    Tracer(const Model& model, const Binding& binding) : m_model(model), m_binding(binding) {}

    Trace run() && {
        for (const Declaration& input : m_model.graph.inputs)
            m_trace.tensors[input.name] = {.shape = m_binding.inputs.at(input.name), .type = input.type};
        runGraph(m_model.graph, {});
        return std::move(m_trace);
    }

private:
    void runGraph(const Graph& graph, const Call& call) {
        if (call.depth > maxCallDepth)
            throw InputError(phrase("its functions call each other more than {} deep", maxCallDepth));
        for (const auto& [name, tensor] : graph.initializers)
            m_trace.tensors[call.outerName(name)] = tensor;
        for (const auto* declarations : {&graph.intermediates, &graph.outputs}) {
            for (const Declaration& declaration : *declarations)
                m_declared[call.outerName(declaration.name)] = &declaration;
        }
        for (const Node& written : graph.nodes) {
            if (++m_nodes > maxNodes)
                throw InputError(phrase("it has more than {} nodes", maxNodes));
            Node node = call.instantiate(written);
            const auto function = m_model.functions.find({node.domain, node.op});
            if (function != m_model.functions.end())
                runFunction(node, function->second, call.depth + 1);
            else if (branchOf(node, "then_branch") && branchOf(node, "else_branch"))
                runIf(node, call);
            else if (!node.outputs.empty())
                runOperator(std::move(node));
        }
    }

    void runFunction(const Node& caller, const Graph& body, int depth) {
        Call call{.caller = &caller, .prefix = fmt::format("{}#{}/", caller.op, m_nodes), .depth = depth};
        for (std::size_t index = 0; index < body.inputs.size(); ++index)
            call.arguments[body.inputs[index].name] = index < caller.inputs.size() ? caller.inputs[index] : "";
        runBody(caller, body, call);
    }

    void runBody(const Node& node, const Graph& body, const Call& call) {
        runGraph(body, call);
        for (std::size_t index = 0; index < std::min(node.outputs.size(), body.outputs.size()); ++index)
            runOperator({.op = "Identity",
                         .inputs = {call.outerName(body.outputs[index].name)},
                         .outputs = {node.outputs[index]}});
    }

    /// When the condition depends on the data, this takes the branch that the shapes suit, or else the one with more
    /// work. A model for two sample rates, for example, has one branch for each length of input.
    void runIf(const Node& node, const Call& call) {
        const Graph& whenTrue = *branchOf(node, "then_branch");
        const Graph& whenFalse = *branchOf(node, "else_branch");
        if (const auto& condition = m_trace.tensors[node.inputs[0]].values; condition && !condition->empty()) {
            runBody(node, condition->front() != 0 ? whenTrue : whenFalse, call);
            return;
        }
        const std::size_t start = m_trace.operations.size();
        const auto before =
            std::tuple(m_trace.uncounted, m_trace.firstMisfit, m_trace.guessedBranch, m_shapesAreCertain);
        const auto runInstead = [&](const Graph& branch) {
            m_trace.operations.resize(start);
            std::tie(m_trace.uncounted, m_trace.firstMisfit, m_trace.guessedBranch, m_shapesAreCertain) = before;
            runBody(node, branch, call);
            return std::tuple(!m_trace.firstMisfit, multiplyAddsFrom(start), branch.nodes.size());
        };
        const auto ifTrue = runInstead(whenTrue);
        const auto ifFalse = runInstead(whenFalse);
        if (ifTrue > ifFalse)
            runInstead(whenTrue);
        m_trace.guessedBranch = m_trace.guessedBranch || std::get<bool>(ifTrue) == std::get<bool>(ifFalse);
    }

    double multiplyAddsFrom(std::size_t firstOperation) const {
        double total = 0;
        for (std::size_t index = firstOperation; index < m_trace.operations.size(); ++index) {
            for (const Product& product : m_trace.operations[index].products)
                total += product.multiplyAdds;
        }
        return total;
    }

    Operation prepare(Node node) {
        dropQuantisation(node);
        Operation operation{.node = std::move(node)};
        Tensor result{.isConstant = true};
        for (const std::string& name : operation.node.inputs) {
            operation.inputs.push_back(name.empty() ? Tensor{.isConstant = true} : m_trace.tensors[name]);
            result.isConstant = result.isConstant && operation.inputs.back().isConstant;
        }
        if (!operation.inputs.empty()) {
            result.type = operation.inputs[0].type;
            result.origin = result.isConstant ? operation.inputs[0].origin : "";
        }
        operation.outputs.assign(operation.node.outputs.size(), result);
        return operation;
    }

    void runOperator(Node node) {
        Operation operation = prepare(std::move(node));
        const OperatorFamily* family = familyOf(operation.node.op);
        if (family)
            applyRule(operation, *family);
        for (std::size_t index = 0; index < operation.outputs.size(); ++index) {
            Tensor& output = operation.outputs[index];
            output.isConstant = output.isConstant && operation.role != Role::Arithmetic && family != nullptr;
            if (!output.shape)
                output.shape = declaredShape(operation.node.outputs[index]);
        }
        if (!family)
            guessUnknownOutput(operation);

        const bool lacksWork = operation.role == Role::Arithmetic && operation.products.empty();
        const bool losesShape = !operation.outputs[0].shape && m_shapesAreCertain;
        if (operation.role == Role::Unknown || lacksWork || losesShape) {
            m_trace.uncounted.insert(operation.node.op);
            m_shapesAreCertain = false;
        }
        for (std::size_t index = 0; index < operation.outputs.size(); ++index)
            m_trace.tensors[operation.node.outputs[index]] = operation.outputs[index];
        m_trace.operations.push_back(std::move(operation));
    }

    void applyRule(Operation& operation, const OperatorFamily& family) {
        operation.role = family.role;
        try {
            family.rule(operation);
        } catch (const ShapeMismatch&) {
            if (m_shapesAreCertain && !m_trace.firstMisfit)
                m_trace.firstMisfit = operation.node.op + " " + operation.node.outputs[0];
        } catch (const std::logic_error&) {
            operation.products.clear(); // Something that the rule needs is known only when the model runs.
        }
        for (Tensor& output : operation.outputs) {
            if (output.values && (!output.shape || static_cast<double>(output.values->size()) != output.size()))
                output.values.reset();
        }
    }

    /// Custom operators are mostly activations and norms. Guessing so lets the rest of the network be counted.
    static void guessUnknownOutput(Operation& operation) {
        const bool isCustom = !operation.node.domain.empty() && !operation.node.domain.starts_with("ai.onnx");
        if (isCustom && operation.outputs.size() == 1 && !operation.outputs[0].shape && !operation.inputs.empty())
            operation.outputs[0].shape = operation.inputs[0].shape;
    }

    /// A size, a bound name, or a product of those such as "16*batch".
    std::optional<std::int64_t> sizeOf(const Axis& axis) const {
        if (axis.size || axis.name.empty())
            return axis.size;
        double size = 1;
        for (const std::string_view factor : splitAt(axis.name, '*')) {
            std::int64_t number = 0;
            const char* end = std::to_address(factor.end());
            if (const auto bound = m_binding.axes.find(factor); bound != m_binding.axes.end())
                number = bound->second;
            else if (std::from_chars(std::to_address(factor.begin()), end, number).ptr != end || number <= 0)
                return std::nullopt;
            size *= static_cast<double>(number);
        }
        return toInteger(size);
    }

    std::optional<Shape> declaredShape(const std::string& name) const {
        const auto found = m_declared.find(name);
        if (found == m_declared.end() || !found->second->axes)
            return std::nullopt;
        Shape shape;
        for (const Axis& axis : *found->second->axes) {
            const auto size = sizeOf(axis);
            if (!size)
                return std::nullopt;
            shape.push_back(*size);
        }
        return product(shape) <= 1e12 ? std::optional(shape) : std::nullopt;
    }

    const Model& m_model;
    const Binding& m_binding;
    Trace m_trace;
    std::map<std::string, const Declaration*> m_declared;
    int m_nodes = 0;
    bool m_shapesAreCertain = true;
};

} // namespace

Trace traceShapes(const Model& model, const Binding& binding) {
    return Tracer(model, binding).run();
}

} // namespace inferplan::graph

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

/// An ONNX graph as plain structs, so that only its loader needs protobuf.
namespace inferplan::graph {

using Shape = std::vector<std::int64_t>;
using Values = std::vector<double>;

/// Shapes, axes and scales are far smaller than this. The values of anything larger are never needed.
constexpr int largestFoldedTensor = 1024;

/// Real numbers may be stored as floats or quantised. Int32 stands apart because quantised biases use it.
enum class ElementType { Real, Int32, Integer };

struct Tensor {
    std::optional<Shape> shape;
    std::optional<Values> values;
    ElementType type = ElementType::Real;
    bool isConstant = false; ///< Whether it is the same for every item of the given shape.
    std::string origin;      ///< The stored tensor that a constant was made from.
    std::vector<Shape> sequence;

    /// Zero when the shape is unknown.
    [[nodiscard]] double size() const;
};

struct Graph;

struct Attribute {
    Values numbers;
    std::string text;
    std::optional<Tensor> tensor;
    std::shared_ptr<const Graph> graph;
    std::string reference; ///< Within a function: the caller's attribute that supplies the value.
};

struct Node {
    std::string op;
    std::string domain;
    std::vector<std::string> inputs; ///< An optional one that is left out has an empty name.
    std::vector<std::string> outputs;
    std::map<std::string, Attribute, std::less<>> attributes;
};

/// An axis as the file declares it: a size, a name, or neither.
struct Axis {
    std::optional<std::int64_t> size;
    std::string name;
};

struct Declaration {
    std::string name;
    std::optional<std::vector<Axis>> axes;
    ElementType type = ElementType::Real;
};

struct Graph {
    std::vector<Node> nodes;
    std::map<std::string, Tensor> initializers;
    std::vector<Declaration> inputs; ///< Without the initializers that old files list among them.
    std::vector<Declaration> outputs;
    std::vector<Declaration> intermediates;
};

struct Model {
    Graph graph;
    std::map<std::pair<std::string, std::string>, Graph> functions; ///< By domain and name.
};

/// Throws InputError.
[[nodiscard]] Model loadModel(const std::filesystem::path& path);

/// Of one of ONNX's data type numbers.
[[nodiscard]] ElementType elementTypeOf(std::int64_t dataType);

[[nodiscard]] double product(const Shape& shape);

} // namespace inferplan::graph

#include "io/onnx/operation.h"

namespace inferplan::graph {

void dropQuantisation(Node& node) {
    static const std::map<std::string_view, std::pair<const char*, std::vector<std::size_t>>> twins{
        {"DequantizeLinear", {"DequantizeLinear", {0}}},
        {"QLinearConv", {"Conv", {0, 3, 8}}},
        {"QLinearConvTranspose", {"ConvTranspose", {0, 3, 8}}},
        {"ConvInteger", {"Conv", {0, 1}}},
        {"QLinearMatMul", {"MatMul", {0, 3}}},
        {"MatMulInteger", {"MatMul", {0, 1}}},
        {"MatMulIntegerToFloat", {"MatMul", {0, 1, 6}}},
        {"DynamicQuantizeMatMul", {"MatMul", {0, 1, 4}}},
        {"MatMulNBits", {"MatMulNBits", {0, 1, 5}}},
        {"MatMulBnb4", {"MatMulBnb4", {0, 1}}},
        {"QGemm", {"Gemm", {0, 3, 6}}},
        {"QAttention", {"Attention", {0, 1, 2, 5, 8}}},
        {"QLinearAdd", {"Add", {0, 3}}},
        {"QLinearMul", {"Mul", {0, 3}}},
        {"QLinearWhere", {"Where", {0, 1, 4}}},
        {"QLinearSigmoid", {"Sigmoid", {0}}},
        {"QLinearLeakyRelu", {"LeakyRelu", {0}}},
        {"QLinearSoftmax", {"Softmax", {0}}},
        {"QLinearAveragePool", {"AveragePool", {0}}},
        {"QLinearGlobalAveragePool", {"GlobalAveragePool", {0}}}};
    std::vector<std::string> kept;
    if (node.op == "QLinearConcat") {
        for (std::size_t index = 2; index < node.inputs.size(); index += 3)
            kept.push_back(node.inputs[index]);
        node.op = "Concat";
    } else if (const auto twin = twins.find(node.op); twin != twins.end()) {
        for (const std::size_t index : twin->second.second)
            kept.push_back(index < node.inputs.size() ? node.inputs[index] : "");
        node.op = twin->second.first;
    } else {
        return;
    }
    node.inputs = std::move(kept);
}

} // namespace inferplan::graph

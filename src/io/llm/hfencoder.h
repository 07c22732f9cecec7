#pragma once

#include "io/onnx/onnxmodel.h"

namespace inferplan {

class JsonDocument;

/// Whether the document is the Hugging Face configuration of an encoder like BERT, which answers in one pass.
[[nodiscard]] bool isEncoderConfig(const JsonDocument& document);

/// Builds the encoder's layers from its sizes. `shape` is the sequence length, with or without a batch axis before it.
/// While it is empty, the result has only the parameters and asks for it. Throws InputError.
[[nodiscard]] OnnxModel readEncoderConfig(const JsonDocument& document, const std::vector<int>& shape);

} // namespace inferplan

#include "io/onnx/wire.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "io/onnx/graph.h"
#include "io/onnx/onnxmodel.h"

#include <onnx/onnx_pb.h>

#include <algorithm>
#include <fstream>
#include <sstream>

// Protobuf's parser copies every byte and stops at 2 GB, so the file is thinned at the level of its wire format first.

namespace inferplan {
namespace graph {
namespace {

using Message = google::protobuf::Descriptor;

enum class WireType { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

constexpr std::uint64_t largestKeptPayload = 10ULL * largestFoldedTensor; // A varint takes up to ten bytes.
constexpr std::uint64_t largestStructure = 256'000'000;
constexpr int deepestNesting = 70;

bool isPayload(const Message* message, std::uint64_t field) {
    return message == onnx::TensorProto::descriptor() && field >= 4 && field <= 11 && field != 8;
}

void appendVarint(std::string& bytes, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U)
        bytes.push_back(static_cast<char>(value | 0x80U));
    bytes.push_back(static_cast<char>(value));
}

class WireReader {
public:
    WireReader(std::istream& stream, std::string origin) : m_stream(stream), m_origin(std::move(origin)) {}

    std::uint64_t varint() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const int byte = m_stream.rdbuf()->sbumpc();
            if (byte < 0)
                break;
            ++m_position;
            value |= (static_cast<std::uint64_t>(byte) & 0x7FU) << shift;
            if (byte < 0x80)
                return value;
        }
        throw damaged();
    }

    void skip(std::uint64_t length) {
        m_position += length;
        if (length <= largestKeptPayload)
            m_stream.ignore(static_cast<std::streamsize>(length));
        else
            m_stream.seekg(static_cast<std::streamoff>(m_position));
    }

    /// The message that runs from here to `end`, without its large payloads.
    std::string thinned(const Message* message, std::uint64_t end, int depth) {
        if (depth > deepestNesting)
            throw damaged();
        std::string kept;
        while (m_position < end)
            copyField(kept, message, end, depth);
        if (m_position != end)
            throw damaged();
        return kept;
    }

private:
    InputError damaged() const {
        return InputError{phrase("{} is cut short or damaged near byte {}, or is not an ONNX model. Copy or export "
                                 "it again.",
                                 m_origin, m_position)};
    }

    std::string bytes(std::uint64_t length) {
        m_kept += length;
        if (m_kept > largestStructure)
            throw InputError(phrase("{} holds more than {} MB besides its weights, which is more than can be read.",
                                    m_origin, largestStructure / 1'000'000));
        std::string content(length, '\0');
        if (!m_stream.read(content.data(), static_cast<std::streamsize>(length)))
            throw damaged();
        m_position += length;
        return content;
    }

    std::string scalar(WireType type) {
        if (type == WireType::Fixed32 || type == WireType::Fixed64)
            return bytes(type == WireType::Fixed32 ? 4 : 8);
        if (type != WireType::Varint)
            throw damaged();
        std::string content;
        appendVarint(content, varint());
        return content;
    }

    void copyField(std::string& kept, const Message* message, std::uint64_t end, int depth) {
        const std::uint64_t tag = varint();
        const std::uint64_t field = tag >> 3U;
        const auto type = static_cast<WireType>(tag & 7U);
        if (field == 0)
            throw damaged();
        if (type != WireType::Delimited) {
            const std::string content = scalar(type);
            if (isPayload(message, field) && kept.size() > 2 * largestKeptPayload) {
                m_kept -= std::min<std::uint64_t>(m_kept, content.size()); // Weights written one by one.
                return;
            }
            appendVarint(kept, tag);
            kept += content;
            return;
        }
        const std::uint64_t length = varint();
        if (m_position > end || length > end - m_position)
            throw damaged();
        if (isPayload(message, field) && length > largestKeptPayload) {
            skip(length);
            return;
        }
        const auto* known = message->FindFieldByNumber(static_cast<int>(field));
        const Message* child = known ? known->message_type() : nullptr;
        const std::string content = child ? thinned(child, m_position + length, depth + 1) : bytes(length);
        appendVarint(kept, tag);
        appendVarint(kept, content.size());
        kept += content;
    }

    std::istream& m_stream;
    std::string m_origin;
    std::uint64_t m_position = 0;
    std::uint64_t m_kept = 0;
};

/// A model opens with its IR version, a small number, and has only a few short fields before its graph.
bool opensAsModel(WireReader& reader, std::uint64_t available) {
    constexpr std::uint64_t irVersionTag = 0x08;
    constexpr std::uint64_t graphField = 7;
    std::uint64_t tag = reader.varint();
    if (tag != irVersionTag || reader.varint() > 64)
        return false;
    for (int fields = 0; fields < 64; ++fields) {
        tag = reader.varint();
        const std::uint64_t field = tag >> 3U;
        const std::uint64_t value = reader.varint();
        const auto type = static_cast<WireType>(tag & 7U);
        if (field == 5 && type == WireType::Varint) // The model's own version.
            continue;
        if (type != WireType::Delimited || field < 2 || (field > 8 && field != 14 && field != 25))
            return false;
        if (field == graphField || value > available)
            return true;
        reader.skip(value);
    }
    return false;
}

} // namespace

std::string readWithoutWeights(const std::filesystem::path& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error)
        throw InputError(phrase("Cannot read {}: {}.", path.string(), error.message()));
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw InputError(phrase("Cannot open {}. Check that you may read it.", path.string()));
    if (size == 0)
        throw InputError(phrase("{} is empty. Copy or export the model again.", path.string()));
    return WireReader(file, path.string()).thinned(onnx::ModelProto::descriptor(), size, 0);
}

} // namespace graph

bool looksLikeOnnx(std::string_view start) {
    std::istringstream stream{std::string(start.substr(0, 65536))};
    graph::WireReader reader(stream, {});
    try {
        return graph::opensAsModel(reader, start.size());
    } catch (const InputError&) {
        return false;
    }
}

} // namespace inferplan

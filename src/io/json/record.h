#pragma once

#include "io/json/reader.h"
#include "io/json/writer.h"

#include <tuple>

namespace inferplan {

/// An optional field is left out of a file while it has its default value.
enum class Presence { Optional, AlwaysWritten, Required };

/// A member of a struct and its key. A tuple of these serves both the reader and the writer of that struct.
template <class Record, class Value>
struct RecordField {
    std::string_view key;
    Value Record::* member;
    Presence presence = Presence::Optional;
};

/// Refuses any key besides those of the fields and `otherKeys`, which the caller reads itself.
template <class Record, class... Values>
[[nodiscard]] Record readRecord(JsonValue object, const std::tuple<RecordField<Record, Values>...>& fields,
                                auto... otherKeys) {
    std::apply([&](const auto&... field) { object.allowFields({field.key..., otherKeys...}); }, fields);
    Record record;
    const auto read = [&]<class Value>(const RecordField<Record, Value>& field) {
        if (field.presence == Presence::Required || object.find(field.key))
            record.*field.member = object.at(field.key).template as<Value>();
    };
    std::apply([&](const auto&... field) { (read(field), ...); }, fields);
    return record;
}

/// Returns `object` with the record's fields added, in the order of the table.
template <class Record, class... Values>
[[nodiscard]] JsonBuilder recordObject(const Record& record, const std::tuple<RecordField<Record, Values>...>& fields,
                                       JsonBuilder object = JsonBuilder::object()) {
    const Record defaults{};
    const auto write = [&](const auto& field) {
        if (field.presence != Presence::Optional || record.*field.member != defaults.*field.member)
            object.set(field.key, record.*field.member);
    };
    std::apply([&](const auto&... field) { (write(field), ...); }, fields);
    return object;
}

} // namespace inferplan

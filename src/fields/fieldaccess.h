#pragma once

#include "fields/scenariofields.h"

namespace inferplan {

/// Converts between a FieldValue and a member of type T. This general form is for a switch and a text.
template <class T>
struct FieldConversion {
    static constexpr FieldAccess traits{.type = std::is_same_v<T, bool> ? FieldType::Switch : FieldType::Text};
    static FieldValue from(const T& member) { return member; }
    static T to(const FieldValue& value) { return std::get<T>(value); }
};

template <class T>
    requires std::is_same_v<T, int> || std::is_same_v<T, double>
struct FieldConversion<T> {
    static constexpr FieldAccess traits{.type = std::is_same_v<T, int> ? FieldType::Whole : FieldType::Number};
    static FieldValue from(T member) { return static_cast<double>(member); }
    static T to(const FieldValue& value) { return static_cast<T>(std::get<double>(value)); }
};

template <class Tag>
struct FieldConversion<Quantity<Tag>> {
    static constexpr FieldAccess traits{.type = FieldType::Number};
    static FieldValue from(Quantity<Tag> member) { return member.value; }
    static Quantity<Tag> to(const FieldValue& value) { return {std::get<double>(value)}; }
};

template <class Enum>
    requires std::is_enum_v<Enum>
struct FieldConversion<Enum> {
    static constexpr FieldAccess traits{.type = FieldType::Choice, .choices = EnumNames<Enum>::names};
    static FieldValue from(Enum member) { return std::string(nameOf(member)); }
    static Enum to(const FieldValue& value) { return enumNamed<Enum>(std::get<std::string>(value)).value(); }
};

template <class T>
struct FieldConversion<std::optional<T>> {
    using Inner = FieldConversion<T>;
    static constexpr FieldAccess traits{
        .type = Inner::traits.type, .choices = Inner::traits.choices, .isOptional = true};
    static FieldValue from(const std::optional<T>& member) { return member ? Inner::from(*member) : FieldValue(); }
    static std::optional<T> to(const FieldValue& value) {
        return std::holds_alternative<std::monostate>(value) ? std::nullopt : std::optional(Inner::to(value));
    }
};

/// Follows pointers to members down from Scenario, as in `member<&Scenario::target, &Target::latency>()`.
template <auto... path>
[[nodiscard]] FieldAccess member() {
    using Conversion = FieldConversion<std::remove_cvref_t<decltype((std::declval<Scenario&>().*....*path))>>;
    FieldAccess access = Conversion::traits;
    access.get = [](const Scenario& scenario) { return Conversion::from((scenario.*....*path)); };
    access.set = [](Scenario& scenario, const FieldValue& value) { (scenario.*....*path) = Conversion::to(value); };
    return access;
}

} // namespace inferplan

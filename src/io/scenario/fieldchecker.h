#pragma once

#include "io/scenario/checks.h"

namespace inferplan {

/// Checks the fields of one object of a file, and throws FieldError for the first fault. `what` starts the sentence
/// about it. An absent value passes, and NaN does not.
class FieldChecker {
public:
    explicit FieldChecker(std::string path = {}) : m_path(std::move(path)) {}

    [[nodiscard]] FieldChecker within(std::string_view key) const { return FieldChecker(pathOf(key)); }
    [[nodiscard]] FieldChecker item(std::string_view key, std::size_t index) const;

    [[noreturn]] void fail(std::string_view key, const std::string& problem) const;
    void range(std::string_view key, const std::string& what, std::optional<double> value, double least,
               double most) const;
    /// For a field in milliseconds.
    void time(std::string_view key, const std::string& what, std::optional<Seconds> value, Seconds least) const;
    void size(std::string_view key, std::size_t count, std::size_t most) const;

private:
    [[nodiscard]] std::string pathOf(std::string_view key) const;

    std::string m_path;
};

/// checkProfile, for a profile at any place in a file.
void checkModel(const FieldChecker& check, const ModelProfile& model, const Catalog& catalog);

} // namespace inferplan

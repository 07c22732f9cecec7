#pragma once

#include "core/scenario/scenario.h"
#include "core/text/inputerror.h"

namespace inferplan {

/// A value that is out of bounds or names nothing in the catalog. The message is a sentence that stands alone.
class FieldError : public InputError {
public:
    FieldError(std::string field, const std::string& problem) : InputError(problem), m_field(std::move(field)) {}

    /// The value's path in a file, such as "traffic.peak_per_s".
    [[nodiscard]] const std::string& field() const { return m_field; }
    /// The same fault, as found in a file.
    [[nodiscard]] InputError in(std::string_view origin) const;

private:
    std::string m_field;
};

// Both throw FieldError for the first fault. Whatever passes can be saved and loaded again.

/// Checks `limits` and every name from the catalog, the model's included.
void checkScenario(const Scenario& scenario, const Catalog& catalog);
void checkProfile(const ModelProfile& profile, const Catalog& catalog);

namespace limits {
constexpr std::size_t maxNameBytes = 1000;
constexpr std::size_t maxTimings = 10'000;
constexpr std::size_t maxLayers = 100'000;
constexpr std::size_t maxAxes = 8;
constexpr Seconds maxRecordedGap{1e9};
constexpr int maxTimedBatch = 1'000'000;
constexpr Flops maxFlops{1e21};
constexpr double maxValues = 1e15; ///< Of parameters, and of the values in a tensor.
constexpr Bytes maxFileSize{100e6};
} // namespace limits

} // namespace inferplan

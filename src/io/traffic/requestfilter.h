#pragma once

#include "io/source/source.h"

#include <set>
#include <unordered_set>

namespace inferplan {

/// The fields of one line or row of a log, by name.
using LogRecord = std::map<std::string, std::string>;

/// Picks one record for each request in a log that writes several, as load tools and application servers do.
class RequestFilter {
public:
    /// How many of a log's first records show which field tells them apart.
    static constexpr std::size_t sampleSize = 2000;

    /// Asks which kind of record to count where the sample has several and no request IDs.
    RequestFilter(const std::vector<LogRecord>& sample, const Source& source);

    /// Whether these records are k6's, whose column of values does not make them a series.
    [[nodiscard]] static bool isLoadTest(const std::vector<LogRecord>& sample);

    /// The name of the field that `accepts` takes. It is empty when every record counts.
    [[nodiscard]] const std::string& field() const { return m_field; }
    /// Whether the next record, which has this value in the field, stands for a new request.
    [[nodiscard]] bool accepts(std::string_view value);
    /// Says which records were counted, unless all of them were.
    void explain(std::vector<std::string>& notes) const;

private:
    std::string m_field;
    std::set<std::string, std::less<>> m_kinds;  ///< The kinds that count. It is empty when the field is an ID.
    std::unordered_set<std::size_t> m_recentIds; ///< Hashes, in two generations so that memory stays bounded.
    std::unordered_set<std::size_t> m_olderIds;
};

} // namespace inferplan

#include "io/traffic/requestfilter.h"

#include "i18n/phrase.h"
#include "io/table/numbers.h"

#include <algorithm>
#include <utility>

namespace inferplan {
namespace {

/// How many records have each value of a field.
using ValueCounts = std::map<std::string, std::size_t>;

std::map<std::string, ValueCounts> countsByField(const std::vector<LogRecord>& sample) {
    std::map<std::string, ValueCounts> counts;
    for (const LogRecord& record : sample) {
        for (const auto& [name, value] : record) {
            if (!isMissingValue(value))
                ++counts[name][value];
        }
    }
    return counts;
}

bool namesMetric(const Words& name) {
    return name.isAny({"metric", "metric name"});
}

/// Most IDs stand on several records. A few repeats are retries, which are requests of their own.
bool holdsSharedIds(const Words& name, const ValueCounts& counts) {
    const auto shared = std::ranges::count_if(counts, [](const auto& entry) { return entry.second > 1; });
    return name.isAny({"request id", "req id", "requestid", "reqid", "x request id"}) && counts.size() > 1 &&
           static_cast<std::size_t>(shared) * 2 > counts.size();
}

/// The values that make up a log of events, such as "started" and "completed", are about equally common.
bool holdsPairedEvents(const Words& name, const ValueCounts& counts) {
    if (!name.isAny({"event", "event type", "event name", "type", "phase", "msg", "message"}) || counts.size() < 2)
        return false;
    std::vector<std::size_t> sizes;
    for (const auto& [value, count] : counts)
        sizes.push_back(count);
    std::ranges::sort(sizes, std::greater());
    return sizes[1] >= 3 && sizes[1] * 10 >= sizes[0] * 9;
}

/// Returns nothing when the user says that every record counts.
std::optional<std::string> askForKind(const std::string& field, const ValueCounts& counts, const Source& source) {
    Question question{
        Doubt::Series,
        phrase("It may have several records for each request. Which \"{}\" is written once for each?", excerpt(field)),
        {{"sum", phrase("all of them: every record is a request")}}};
    for (const auto& [kind, count] : counts)
        question.choices.push_back({kind, kind});
    const std::size_t choice = source.ask(question);
    return choice == 0 ? std::nullopt : std::optional(question.choices[choice].answer);
}

} // namespace

RequestFilter::RequestFilter(const std::vector<LogRecord>& sample, const Source& source) {
    const std::map<std::string, ValueCounts> fields = countsByField(sample);
    const auto fieldThat = [&fields](const auto& holds) {
        return std::ranges::find_if(fields, [&](const auto& field) { return holds(Words(field.first), field.second); });
    };
    auto kinds =
        fieldThat([](const Words& name, const ValueCounts& counts) { return namesMetric(name) && counts.size() > 1; });
    if (kinds != fields.end() && isLoadTest(sample) && !source.hasAnswer(Doubt::Series)) {
        m_field = kinds->first;
        m_kinds = {"http_reqs", "grpc_req_duration"}; // k6 has no counter of gRPC calls.
        return;
    }
    if (const auto ids = fieldThat(holdsSharedIds); kinds == fields.end() && ids != fields.end()) {
        m_field = ids->first;
        return;
    }
    if (kinds == fields.end())
        kinds = fieldThat(holdsPairedEvents);
    if (kinds == fields.end())
        return;
    if (const std::optional<std::string> kind = askForKind(kinds->first, kinds->second, source)) {
        m_field = kinds->first;
        m_kinds = {*kind};
    }
}

bool RequestFilter::isLoadTest(const std::vector<LogRecord>& sample) {
    bool hasRequests = false;
    for (const LogRecord& record : sample) {
        std::string_view metric;
        double amount = 1;
        for (const auto& [name, value] : record) {
            if (const Words words(name); namesMetric(words))
                metric = value;
            else if (words.isAny({"value", "metric value"}))
                amount = leadingNumber(value).value_or(1);
        }
        if (metric == "http_reqs" && amount != 1)
            return false; // A dashboard has added them up.
        hasRequests = hasRequests || metric == "http_reqs" || metric == "grpc_req_duration";
    }
    return hasRequests;
}

bool RequestFilter::accepts(std::string_view value) {
    if (m_field.empty())
        return true;
    if (!m_kinds.empty())
        return m_kinds.contains(value);
    if (isMissingValue(value))
        return false;
    constexpr std::size_t generationSize = 200'000;
    if (m_recentIds.size() >= generationSize)
        m_olderIds = std::exchange(m_recentIds, {});
    const std::size_t id = std::hash<std::string_view>()(value);
    return m_recentIds.insert(id).second && !m_olderIds.contains(id);
}

void RequestFilter::explain(std::vector<std::string>& notes) const {
    if (m_field.empty())
        return;
    std::string kinds;
    for (const std::string& kind : m_kinds)
        kinds = kinds.empty() ? excerpt(kind) : phrase("{} or {}", excerpt(kind), kinds);
    notes.push_back(kinds.empty()
                        ? phrase("Records with the same \"{}\" count as one request.", excerpt(m_field))
                        : phrase("Only the records whose \"{}\" is {} count as requests.", excerpt(m_field), kinds));
}

} // namespace inferplan

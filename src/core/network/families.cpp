#include "core/network/families.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace inferplan {

void Families::fork(std::vector<Request>& requests, FanOut fanOut, std::vector<Request>& childless) {
    for (Request request : std::exchange(requests, {})) {
        const std::size_t parts = drawCount(fanOut);
        if (parts == 0)
            childless.push_back(request);
        if (parts > 1) {
            request.family = request.family == 0 ? newFamily() : request.family;
            m_families[request.family].openParts += parts - 1;
        }
        requests.insert(requests.end(), parts, request);
    }
}

std::optional<Families::Outcome> Families::join(const Request& request, Outcome ofPart) {
    if (request.family == 0)
        return ofPart;
    auto& [openParts, outcome] = m_families[request.family];
    outcome = {std::max(outcome.latency, ofPart.latency), outcome.isDropped || ofPart.isDropped};
    if (--openParts > 0)
        return std::nullopt;
    m_unused.push_back(request.family);
    return outcome;
}

std::size_t Families::drawCount(FanOut fanOut) {
    if (fanOut.isFixed)
        return static_cast<std::size_t>(fanOut.mean);
    // A Poisson number is the count of unit exponential gaps that fit within the mean.
    std::size_t count = 0;
    for (double left = fanOut.mean + std::log(m_random.uniform()); left > 0; left += std::log(m_random.uniform()))
        ++count;
    return count;
}

std::size_t Families::newFamily() {
    if (m_unused.empty()) {
        m_families.emplace_back();
        return m_families.size() - 1;
    }
    const std::size_t family = m_unused.back();
    m_unused.pop_back();
    m_families[family] = {};
    return family;
}

} // namespace inferplan

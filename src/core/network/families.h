#pragma once

#include "core/network/station.h"
#include "core/queueing/request.h"

namespace inferplan {

/// Follows the requests that have forked, so that each can join again when its last part ends.
class Families {
public:
    /// Replaces each request with its parts. A request that gets none goes to `childless`, and ends where it is.
    void fork(std::vector<Request>& requests, FanOut fanOut, std::vector<Request>& childless);

    struct Outcome {
        double latency = 0;     ///< That of the slowest part.
        bool isDropped = false; ///< A request is lost when any of its parts is.
    };

    /// Notes how a request, or a part of one, ended. Returns the whole request's outcome once nothing of it is left.
    [[nodiscard]] std::optional<Outcome> join(const Request& request, Outcome ofPart);

private:
    struct Family {
        std::size_t openParts = 1;
        Outcome outcome;
    };

    [[nodiscard]] std::size_t drawCount(FanOut fanOut);
    [[nodiscard]] std::size_t newFamily();

    std::vector<Family> m_families{1}; ///< The first is unused, since 0 marks a whole request.
    std::vector<std::size_t> m_unused;
    Random m_random{0xF02C};
};

} // namespace inferplan

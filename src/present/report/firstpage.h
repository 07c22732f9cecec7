#pragma once

#include "present/report/facts.h"
#include "present/section.h"

namespace inferplan {

/// The request for one sum of money, in a budget holder's words. With no fleet to recommend, it says why instead.
[[nodiscard]] std::vector<Section> firstPageOf(const ReportFacts& facts, const Catalog& catalog);

/// Whether there is a recommended fleet, and nothing is known to be wrong with it.
[[nodiscard]] bool isReadyToApprove(const ReportFacts& facts);

// The parts of the page, which need a recommended fleet.

/// Returns the answer when it needs no money: what today's fleet carries, or that it is best kept. Otherwise it is
/// empty.
[[nodiscard]] std::string answerWithoutRequest(const ReportFacts& facts);

/// The sum by the month, by the year and up front, beside today's fleet and the baseline.
[[nodiscard]] Section costSection(const ReportFacts& facts);
/// What the speeds and the prices rest on, what was compared, and the risks.
[[nodiscard]] Section certaintySection(const ReportFacts& facts, const Catalog& catalog);

/// Formats an amount as the window does: rounded where the fleet's size is a guess, which under a budget it never is.
[[nodiscard]] std::string sumText(const Scenario& scenario, const SidePlan& plan, Dollars amount);
/// "500 photos a second".
[[nodiscard]] std::string rateInWords(PerSecond rate, const Scenario& scenario);

} // namespace inferplan

#pragma once

#include "present/report/reportcontent.h"
#include "report/page.h"

namespace inferplan {

/// Breaks a report into numbered pages of a size, of which the first stands alone. They point at the content's charts.
[[nodiscard]] std::vector<Page> typeset(const ReportContent& content, QSizeF paper);

} // namespace inferplan

#pragma once

#include "core/workload/profile.h"

#include <QString>

namespace inferplan {

/// A batch size and its time in milliseconds, as they were typed.
struct TypedRow {
    QString batch;
    QString time;

    bool operator==(const TypedRow&) const = default;
};

using TypedTable = std::vector<TypedRow>;

/// Splits lines that were copied from a spreadsheet or a text into rows, and leaves out a line of headings. A line with
/// a single cell has no time. "8,5" is two cells if the text may be CSV, and otherwise one with a decimal comma.
[[nodiscard]] TypedTable pastedTable(const QString& text, bool mayBeCsv);

/// A timing as it is being typed, which may not be usable yet.
struct TimingDraft {
    Timing timing; ///< Its curve is the one that the draft started from.
    bool isTable = true;
    TypedTable table;
    BatchLine line;
    std::optional<int> knownUpTo;
    bool keepsOldBasis = false; ///< Its basis and source came with it, and describe times that have not changed.

    [[nodiscard]] static TimingDraft of(const Timing& timing);

    /// Throws InputError for a table that cannot be read.
    [[nodiscard]] Timing finished() const;

    /// Changed times are the user's own, no longer those of the source that they came from.
    void dropOldBasis();

    bool operator==(const TimingDraft&) const = default;
};

} // namespace inferplan

#include "io/table/structure.h"

#include "core/text/names.h"
#include "io/table/numbers.h"
#include "io/table/timestamps.h"

#include <QString>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>
#include <tuple>

namespace inferplan {
namespace {

constexpr std::size_t sampleBytes = 1U << 18U;
constexpr std::size_t sampleRows = 300;

struct SampleRow {
    std::size_t line = 0;
    std::vector<std::string> cells;
    std::vector<CellKind> kinds;
    bool remark = false;

    std::ptrdiff_t count(CellKind kind) const { return std::ranges::count(kinds, kind); }
    std::ptrdiff_t values() const { return count(CellKind::Number) + count(CellKind::Time); }
};

/// The start of the text as it reads with one separator.
struct Candidate {
    TableStructure structure;
    std::ptrdiff_t values = 0; ///< The cells below the header that hold a number or a time.

    std::size_t namedColumns() const { return structure.hasHeader ? structure.columns.size() : 0; }
    auto merit() const { return std::tuple(values > 0, structure.hasHeader, values, namedColumns()); }
    /// A lone column of numbers is not convincing, since "1 250" may be two cells.
    bool isConvincing() const {
        const bool isOneNumber = structure.columns.size() == 1 && structure.columns.front().kind == CellKind::Number;
        return (values > 0 || namedColumns() > 1) && !isOneNumber;
    }
};

CellKind kindOf(std::string_view cell) {
    if (isMissingValue(cell))
        return CellKind::Missing;
    if (readTime(cell))
        return CellKind::Time;
    return readNumber(cell) ? CellKind::Number : CellKind::Text;
}

std::vector<SampleRow> sampleOf(std::string_view text, Separator separator) {
    std::vector<SampleRow> rows;
    for (RowReader reader(text, separator); rows.size() < sampleRows && reader.next();) {
        SampleRow& row = rows.emplace_back();
        row.line = reader.line();
        row.remark = isRemark(reader.cells());
        for (const std::string_view cell : reader.cells()) {
            if (cell == "#" && row.cells.empty() && (separator == Separator::Space || separator == Separator::Gap))
                continue; // It marks a header as a comment, and stands over no column.
            row.cells.emplace_back(cell);
            row.kinds.push_back(kindOf(cell));
        }
    }
    return rows;
}

/// Each column's commonest kind. A tie goes to the value, since the text is then a typing error to report.
std::vector<TableColumn> columnsOf(std::span<const SampleRow> rows) {
    std::vector<std::array<int, 4>> votes;
    for (const SampleRow& row : rows) {
        if (row.remark || row.values() == 0)
            continue;
        votes.resize(std::max(votes.size(), row.kinds.size()));
        for (std::size_t column = 0; column < row.kinds.size(); ++column)
            ++votes[column][static_cast<std::size_t>(row.kinds[column])];
    }
    std::vector<TableColumn> columns(votes.size());
    for (std::size_t column = 0; column < votes.size(); ++column) {
        int most = 1;
        for (const CellKind kind : {CellKind::Text, CellKind::Number, CellKind::Time}) {
            if (const int count = votes[column][static_cast<std::size_t>(kind)]; count >= most) {
                most = count;
                columns[column].kind = kind;
            }
        }
        const auto example = std::ranges::find_if(rows, [&](const SampleRow& row) {
            return !row.remark && column < row.kinds.size() && row.kinds[column] == columns[column].kind;
        });
        if (example != rows.end())
            columns[column].example = example->cells[column];
    }
    return columns;
}

bool isCleanData(const SampleRow& row, const std::vector<TableColumn>& columns) {
    bool hasValue = false;
    for (std::size_t column = 0; column < std::min(row.kinds.size(), columns.size()); ++column) {
        const CellKind expected = columns[column].kind;
        if (expected != CellKind::Number && expected != CellKind::Time)
            continue;
        if (row.kinds[column] != expected && row.kinds[column] != CellKind::Missing)
            return false;
        hasValue = hasValue || row.kinds[column] == expected;
    }
    return hasValue && !row.remark;
}

bool isUnitsRow(const SampleRow& row) {
    return row.values() == 0 && std::ranges::all_of(row.cells, [](const std::string& cell) {
               const Words words(cell);
               const bool isUnit = words.list().size() == 1 ? durationUnitIn(words).has_value() : mentions(cell, "/");
               return words.list().empty() || isUnit || words.isAny({"fps", "qps", "rps", "items", "utc", "bytes"});
           });
}

/// Titles and the names of groups stand above the header, so of two rows with as many names the lower one wins.
bool isLikelierHeader(const SampleRow& lower, const SampleRow& upper) {
    if (isUnitsRow(lower))
        return false;
    const bool hasAsManyNames = lower.count(CellKind::Text) >= upper.count(CellKind::Text);
    if (lower.remark == upper.remark)
        return hasAsManyNames;
    // A comment is the header only where no plain row of names can be.
    return upper.remark && (lower.values() == 0 || hasAsManyNames);
}

std::optional<std::size_t> headerAmong(std::span<const SampleRow> rows, std::size_t width) {
    std::optional<std::size_t> header;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const SampleRow& row = rows[index];
        const bool hasNames = row.cells.size() >= std::min<std::size_t>(2, width) && row.count(CellKind::Text) > 0;
        if (hasNames && (!header || isLikelierHeader(row, rows[*header])))
            header = index;
    }
    return header;
}

void nameColumns(TableStructure& structure, const SampleRow& header, const SampleRow* units) {
    structure.hasHeader = true;
    structure.firstDataLine = (units ? units->line : header.line) + 1;
    structure.columns.resize(header.cells.size());
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
        std::string_view title = header.cells[column];
        if (column == 0 && title.starts_with('#'))
            title = withoutBlanks(title.substr(1));
        structure.columns[column].title = title;
        if (units && column < units->cells.size())
            structure.columns[column].unit = units->cells[column];
    }
}

QString lineAt(std::string_view text, std::size_t line) {
    while (--line > 0)
        takeLine(text);
    return QString::fromUtf8(takeLine(text));
}

/// pandas aligns columns on the right, leaves that of the row numbers unnamed, and may put only one space between
/// titles. So the header is cut where the cells of a row end. Empty unless a title ends at each of those places.
std::vector<std::string> titlesAlignedWith(const QString& header, const QString& line, const SampleRow& row) {
    std::vector<std::string> titles;
    qsizetype start = 0;
    for (const std::string& cell : row.cells) {
        const QString text = QString::fromStdString(cell);
        const qsizetype end = line.indexOf(text, start) + text.size();
        const QString title = header.mid(start, end - start);
        const bool isRowNumber = titles.empty() && title.trimmed().isEmpty();
        if (!isRowNumber && (end > header.size() || title.endsWith(u' ') || !header.mid(end, 1).trimmed().isEmpty()))
            return {};
        titles.push_back(title.trimmed().toStdString());
        start = end;
    }
    return titles;
}

void describeHeader(TableStructure& structure, std::string_view text, std::span<const SampleRow> rowsAbove,
                    SampleRow header, const SampleRow* units, std::span<const SampleRow> data) {
    if (structure.separator == Separator::Gap && !data.empty() && data.front().cells.size() > header.cells.size()) {
        const std::vector<std::string> titles =
            titlesAlignedWith(lineAt(text, header.line), lineAt(text, data.front().line), data.front());
        header.cells = titles.empty() ? header.cells : titles;
    }
    nameColumns(structure, header, units);
    for (const SampleRow& row : rowsAbove)
        structure.titles.push_back(fmt::format("{}", fmt::join(row.cells, " ")));
}

/// The lower half of the sample shows what each column holds. The data starts at the first row that fits that, and the
/// header is among the rows above.
Candidate structureWith(std::string_view text, Separator separator) {
    const std::vector<SampleRow> sample = sampleOf(text, separator);
    const std::span<const SampleRow> rows(sample);
    const std::vector<TableColumn> usual = columnsOf(rows.subspan(rows.size() / 2));
    const auto firstClean = std::ranges::find_if(rows, [&](const SampleRow& row) { return isCleanData(row, usual); });
    const std::optional<std::size_t> header = headerAmong({rows.begin(), firstClean}, usual.size());

    std::span<const SampleRow> data = header ? rows.subspan(*header + 1) : std::span(firstClean, rows.end());
    const SampleRow* units = header && !data.empty() && isUnitsRow(data.front()) ? data.data() : nullptr;
    data = data.subspan(units ? 1 : 0);

    Candidate candidate{{.separator = separator, .columns = columnsOf(data)}};
    if (header)
        describeHeader(candidate.structure, text, rows.first(*header), rows[*header], units, data);
    else if (!data.empty())
        candidate.structure.firstDataLine = data.front().line;
    for (const SampleRow& row : data)
        candidate.values += row.values();
    return candidate;
}

/// From the "sep=;" that tells Excel the separator.
std::optional<Separator> declaredSeparator(std::string_view text) {
    std::string_view line = takeLine(text);
    if (line.starts_with('"'))
        line.remove_prefix(1);
    if (line.size() > 4 && equalsIgnoringCase(line.substr(0, 4), "sep="))
        return static_cast<Separator>(line[4]);
    return std::nullopt;
}

} // namespace

TableStructure findStructure(std::string_view text) {
    if (text.size() > sampleBytes)
        text = text.substr(0, std::min(text.find_last_of("\r\n", sampleBytes), sampleBytes));
    if (const std::optional<Separator> declared = declaredSeparator(text))
        return structureWith(text.substr(std::min(text.find_first_of("\r\n"), text.size())), *declared).structure;

    Candidate best = structureWith(text, Separator::None);
    const auto consider = [&](Separator separator) {
        if (Candidate candidate = structureWith(text, separator); candidate.merit() > best.merit())
            best = std::move(candidate);
    };
    for (const Separator mark : {Separator::Tab, Separator::Semicolon, Separator::Bar, Separator::Comma})
        consider(mark);
    // Spaces also stand inside names and dates, so they separate only where nothing else does.
    if (!best.isConvincing() || best.structure.separator == Separator::None)
        consider(Separator::Gap);
    if (!best.isConvincing())
        consider(Separator::Space);
    return best.structure;
}

bool isRemark(const std::vector<std::string_view>& cells) {
    const std::string_view first = cells.front();
    if (first.starts_with('#'))
        return first.starts_with("# ") || first.starts_with("##") || (cells.size() == 1 && !first.ends_with('!'));
    if (first.empty() || !isAsciiLetter(first.front()))
        return false;
    // A series may be called Total too, but its rows have a time.
    constexpr std::string_view labels[] = {"total", "totals", "grand total", "sum"};
    return std::ranges::any_of(labels, [first](std::string_view label) { return equalsIgnoringCase(first, label); }) &&
           std::ranges::none_of(cells, [](std::string_view cell) { return readTime(cell).has_value(); });
}

} // namespace inferplan

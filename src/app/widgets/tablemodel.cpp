#include "app/widgets/tablemodel.h"

#include "app/widgets/qttext.h"
#include "present/format.h"

#include <QCollator>
#include <QFont>

#include <algorithm>
#include <map>

namespace inferplan {

void TableModel::setTable(Table table, TableSortKeys keys, TableOutline outline) {
    beginResetModel();
    m_table = std::move(table);
    m_keys = std::move(keys);
    m_outline = std::move(outline);
    arrange();
    endResetModel();
}

void TableModel::setFilter(const QString& words) {
    beginResetModel();
    m_filter = WordFilter(words);
    arrange();
    endResetModel();
}

void TableModel::setUnfolded(std::size_t row, bool isUnfolded) {
    beginResetModel();
    if (isUnfolded)
        m_unfolded.insert(groupOf(row));
    else
        m_unfolded.erase(groupOf(row));
    arrange();
    endResetModel();
}

void TableModel::foldAll() {
    beginResetModel();
    m_unfolded.clear();
    arrange();
    endResetModel();
}

void TableModel::sort(int column, Qt::SortOrder order) {
    beginResetModel();
    m_sortColumn = column;
    m_descending = order == Qt::DescendingOrder;
    arrange();
    endResetModel();
}

QStringList TableModel::longestTexts(int column) const {
    // Letters differ in width, so the text with the most of them need not be the widest.
    constexpr std::size_t candidates = 12;
    std::set<std::pair<std::size_t, std::string_view>> longest;
    for (const std::size_t row : m_matching) {
        const std::string& cell = m_table.rows[row].at(column);
        longest.emplace(cell.size(), cell);
        if (longest.size() > candidates)
            longest.erase(longest.begin());
    }
    QStringList texts;
    for (const auto& [size, text] : longest)
        texts.append(toQt(text));
    return texts;
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_lines.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_table.columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Line& line = m_lines.at(index.row());
    if (role == Qt::DisplayRole)
        return textOf(line, index.column());
    if (line.kind == Line::Kind::Heading) {
        QFont bold;
        bold.setBold(true);
        return role == Qt::FontRole ? QVariant(bold) : QVariant();
    }
    if (role == Qt::ToolTipRole)
        return tooltipOf(line.row);
    return role == Qt::TextAlignmentRole ? alignmentOf(index.column()) : QVariant();
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= std::ssize(m_table.columns))
        return {};
    if (role == Qt::DisplayRole)
        return toQt(m_table.columns[section].title);
    return role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
}

Qt::ItemFlags TableModel::flags(const QModelIndex& index) const {
    const bool isHeading = index.isValid() && m_lines.at(index.row()).kind == Line::Kind::Heading;
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsSelectable, index.isValid() && !isHeading);
}

QString TableModel::textAt(std::size_t row, int column) const {
    return toQt(m_table.rows[row].at(column));
}

QString TableModel::textOf(const Line& line, int column) const {
    if (line.kind == Line::Kind::Heading)
        return column == 0 ? toQt(m_outline.headings.at(groupOf(line.row).first)) : QString();
    return textAt(line.row, column);
}

/// It gives the whole row, since a narrow view leaves out some columns.
QString TableModel::tooltipOf(std::size_t row) const {
    std::vector<std::string> cells;
    for (std::size_t column = 0; column < m_table.columns.size(); ++column) {
        if (const std::string& cell = m_table.rows[row].at(column); !cell.empty())
            cells.push_back(joined({m_table.columns[column].title, cell}, ": "));
    }
    return plainTooltip(toQt(joined(cells, "\n")));
}

QVariant TableModel::alignmentOf(int column) const {
    return (Qt::AlignVCenter | (m_table.columns[column].numeric ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

std::pair<std::size_t, std::string> TableModel::groupOf(std::size_t row) const {
    return {m_outline.places.at(row).section, m_outline.places.at(row).group};
}

void TableModel::arrange() {
    m_matching.clear();
    for (std::size_t row = 0; row < m_table.rows.size(); ++row) {
        const bool isHidden = hasOutline() && m_outline.places.at(row).isHidden;
        if (!isHidden && (m_filter.isEmpty() || m_filter.passes(toQt(joined(m_table.rows[row], " ")))))
            m_matching.push_back(row);
    }
    if (m_sortColumn >= 0 && m_sortColumn < std::ssize(m_table.columns))
        sortMatching();
    m_lines.clear();
    if (hasOutline())
        addGroupedLines();
    else
        std::ranges::transform(m_matching, std::back_inserter(m_lines),
                               [](std::size_t row) { return Line{.row = row}; });
}

void TableModel::sortMatching() {
    const auto keyAt = [this](std::size_t row) {
        return row < m_keys.size() && m_sortColumn < std::ssize(m_keys[row]) ? m_keys[row][m_sortColumn] : std::nullopt;
    };
    QCollator collator{QLocale(QLocale::English)};
    collator.setNumericMode(true); // c6i.2xlarge comes before c6i.12xlarge.
    std::ranges::stable_sort(m_matching, [&](std::size_t a, std::size_t b) {
        if (keyAt(a).has_value() != keyAt(b).has_value())
            return keyAt(a).has_value();
        if (m_descending)
            std::swap(a, b);
        return keyAt(a) ? keyAt(a) < keyAt(b) : collator(textAt(a, m_sortColumn), textAt(b, m_sortColumn));
    });
}

void TableModel::addGroupedLines() {
    std::ranges::stable_sort(m_matching, {}, [this](std::size_t row) { return m_outline.places[row].section; });
    std::map<std::pair<std::size_t, std::string>, std::vector<std::size_t>> groups;
    for (const std::size_t row : m_matching)
        groups[groupOf(row)].push_back(row);
    for (const std::size_t row : m_matching) {
        const auto group = groupOf(row);
        const std::vector<std::size_t>& members = groups.at(group);
        if (members.front() != row)
            continue;
        const bool startsSection = m_lines.empty() || groupOf(m_lines.back().row).first != group.first;
        if (startsSection && !m_outline.headings.at(group.first).empty())
            m_lines.push_back({Line::Kind::Heading, row});
        const bool isUnfolded = m_unfolded.contains(group);
        const Line::Kind leading = isUnfolded ? Line::Kind::Unfolded : Line::Kind::Folded;
        m_lines.push_back({members.size() > 1 ? leading : Line::Kind::Plain, row, members.size() - 1});
        for (std::size_t index = 1; isUnfolded && index < members.size(); ++index)
            m_lines.push_back({Line::Kind::Member, members[index]});
    }
}

} // namespace inferplan

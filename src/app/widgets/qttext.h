#pragma once

#include <QFile>
#include <QString>

#include <filesystem>

namespace inferplan {

[[nodiscard]] inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

[[nodiscard]] inline std::filesystem::path toPath(const QString& path) {
    return QFile::encodeName(path).toStdString();
}

/// The text of a menu entry or a button that shows its ampersands.
[[nodiscard]] inline QString menuText(QString text) {
    return text.replace(u'&', "&&");
}

/// A tooltip that shows the text as it is, wrapped, whatever characters it holds.
[[nodiscard]] inline QString plainTooltip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace inferplan

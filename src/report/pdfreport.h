#pragma once

#include "present/report/reportcontent.h"

#include <filesystem>

namespace inferplan {

enum class Paper { A4, Letter };

template <>
struct EnumNames<Paper> {
    static constexpr std::string_view names[] = {"a4", "letter"};
};

/// Letter where the user's locale measures in US units, and A4 elsewhere.
[[nodiscard]] Paper localPaper();

/// Replaces the file in one step, or throws InputError and leaves it as it was. Charts are widgets, so this needs a
/// QApplication and its thread. Returns a warning when a font is missing, and otherwise an empty text.
[[nodiscard]] std::string writePdfReport(const ReportContent& content, const std::filesystem::path& path, Paper paper);

} // namespace inferplan

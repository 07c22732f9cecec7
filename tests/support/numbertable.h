#pragma once

#include "io/files/files.h"

#include <charconv>
#include <map>
#include <sstream>
#include <vector>

namespace inferplan {

/// The rows of a clean, all-numeric CSV fixture, by column name. It leaves the product's own table reader out of it.
inline std::vector<std::map<std::string, double>> readNumberTable(const std::filesystem::path& path) {
    std::istringstream lines(readFile(path, Bytes{1e6}));
    std::vector<std::string> names;
    std::vector<std::map<std::string, double>> rows;
    for (std::string line; lines >> line;) {
        std::istringstream cells(line);
        const bool isHeader = names.empty();
        std::map<std::string, double> row;
        for (std::string cell; std::getline(cells, cell, ',');) {
            if (isHeader)
                names.push_back(cell);
            else
                std::from_chars(cell.data(), cell.data() + cell.size(), row[names.at(row.size())]);
        }
        if (!isHeader)
            rows.push_back(row);
    }
    return rows;
}

} // namespace inferplan

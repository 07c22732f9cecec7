#include "fit/measurements.h"

#include "core/text/inputerror.h"
#include "core/text/text.h"
#include "io/builtin/builtin.h"
#include "io/catalog/catalogfile.h"
#include "io/estimation/calibrationfile.h"
#include "io/files/files.h"
#include "io/onnx/onnxmodel.h"

#include <charconv>
#include <cmath>
#include <sstream>

namespace inferplan {
namespace {

using Cells = std::vector<std::string>;

std::string contentOf(const std::filesystem::path& path) {
    return readFile(path, gigabytes(0.1));
}

/// Calls `take` for each row after the header. The project writes these files itself, without quotes.
template <class Take>
void forEachRow(const std::filesystem::path& path, Take take) {
    std::istringstream lines(contentOf(path));
    std::string line;
    std::getline(lines, line);
    for (int number = 2; std::getline(lines, line); ++number) {
        Cells cells;
        std::istringstream parts(line);
        for (std::string cell; std::getline(parts, cell, ',');)
            cells.push_back(cell);
        try {
            take(cells);
        } catch (const std::exception& error) {
            throw InputError(phrase("{}, line {}: {}", path.string(), number, error.what()));
        }
    }
}

template <class Number>
Number positiveIn(const std::string& cell) {
    Number number{};
    const char* end = std::to_address(cell.end());
    if (std::from_chars(cell.data(), end, number).ptr != end || !std::isnormal(number) || number < 0)
        throw InputError(phrase("\"{}\" is not a number above zero", cell));
    return number;
}

template <class Enum>
Enum enumIn(const std::string& cell) {
    if (const auto value = enumNamed<Enum>(cell))
        return *value;
    throw InputError(phrase("\"{}\" is not a known name", cell));
}

Device deviceCalled(const std::string& id, int cores, const Catalog& further) {
    for (const Catalog* catalog : {&builtinCatalog(), &further}) {
        if (catalog->gpu(id) || catalog->cpu(id))
            return {catalog->gpu(id), catalog->cpu(id), cores};
    }
    throw InputError(phrase("\"{}\" is neither in the catalog nor in devices.jsonc", id));
}

TimedNetwork networkIn(const std::filesystem::path& folder, const std::string& id) {
    TimedNetwork network{id, id.substr(0, id.find('_')), readOnnxModel(folder / "networks" / (id + ".onnx")).profile};
    network.work = workOfLayers(network.profile.layers);
    return network;
}

void weighRows(std::vector<Measurement>& rows) {

    const auto kinOf = [](const Measurement& row) {
        return std::tuple(row.network->family, row.deviceId(), row.runtime, row.precision);
    };
    std::map<decltype(kinOf(rows.front())), int> counts;
    for (const Measurement& row : rows)
        ++counts[kinOf(row)];
    for (Measurement& row : rows)
        row.weight = 1 / std::sqrt(counts[kinOf(row)]);
}

} // namespace

MeasurementSet::MeasurementSet(const std::filesystem::path& folder)
    : priors(parseCalibration(contentOf(folder / "priors.jsonc"), "priors.jsonc")),
      furtherDevices(parseCatalog({{"devices.jsonc", contentOf(folder / "devices.jsonc")}})) {
    forEachRow(folder / "timings.csv", [&](const Cells& cells) {
        const std::string& id = cells.at(0);
        if (!networks.contains(id))
            networks.emplace(id, networkIn(folder, id));
        const Measurement row{&networks.at(id),
                              deviceCalled(cells.at(1), positiveIn<int>(cells.at(2)), furtherDevices),
                              enumIn<Runtime>(cells.at(3)),
                              enumIn<Precision>(cells.at(4)),
                              positiveIn<int>(cells.at(5)),
                              milliseconds(positiveIn<double>(cells.at(6))),
                              cells.at(7)};
        if (!engineFor(row.device, row.precision, row.runtime, priors))
            throw InputError(phrase("priors.jsonc has no constants for this device, runtime and precision"));
        rows.push_back(row);
    });
    weighRows(rows);
    forEachRow(folder / "jpeg.csv", [&](const Cells& cells) {
        (cells.at(2) == "yes" ? scaledDecodes : fullDecodes)
            .push_back({positiveIn<int>(cells.at(0)) * positiveIn<int>(cells.at(1)),
                        milliseconds(positiveIn<double>(cells.at(3)))});
    });
    if (rows.empty() || fullDecodes.empty() || scaledDecodes.empty())
        throw InputError(phrase("{} lacks timings or JPEG times", folder.string()));
}

} // namespace inferplan

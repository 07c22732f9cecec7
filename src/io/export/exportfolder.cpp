#include "io/export/exportfolder.h"

#include "core/text/inputerror.h"
#include "core/text/strings.h"
#include "i18n/phrase.h"
#include "io/export/kubernetes.h"
#include "io/export/tritonexport.h"

namespace inferplan {
namespace {

/// The first line of each file, by which a later export knows its own.
constexpr std::string_view exportMark =
    "Written by inferplan. The next export replaces this file unless you delete this line.";

bool startsWithExportMark(const std::filesystem::path& path) {
    return mentions(firstBytes(path).substr(0, exportMark.size() + std::string_view("<!-- ").size()), exportMark);
}

} // namespace

std::vector<FileToWrite> exportFiles(const Deployment& deployment, const std::string& guide,
                                     const std::filesystem::path& folder) {
    const std::string heading = fmt::format("# {}\n", exportMark);
    return {{folder / "config.pbtxt", heading + tritonConfigText(deployment)},
            {folder / "deployment.yaml", heading + deploymentsYaml(deployment)},
            {folder / "hpa.yaml", heading + autoscalersYaml(deployment)},
            {folder / "prometheus-adapter-values.yaml", heading + adapterValuesYaml(deployment)},
            {folder / "podmonitor.yaml", heading + podMonitorYaml(deployment)},
            {folder / "DEPLOY.md", fmt::format("<!-- {} -->\n{}", exportMark, guide)}};
}

std::vector<std::string> foreignFilesInTheWay(const std::vector<FileToWrite>& files) {
    std::vector<std::string> names;
    for (const FileToWrite& file : files) {
        std::error_code unreachable; // Writing will report it.
        if (std::filesystem::exists(file.path, unreachable) && !startsWithExportMark(file.path))
            names.push_back(file.path.filename().string());
    }
    return names;
}

void writeExport(const std::vector<FileToWrite>& files) {
    const std::filesystem::path folder = files.at(0).path.parent_path();
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error)
        throw InputError(
            phrase("{}: the folder cannot be created ({}). Choose another.", folder.string(), error.message()));
    writeAllOrNone(files);
}

} // namespace inferplan

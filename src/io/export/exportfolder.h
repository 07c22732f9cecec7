#pragma once

#include "core/deployment/deployment.h"
#include "io/files/files.h"

namespace inferplan {

/// Everything that an export puts in a folder. `guide` is the Markdown that explains the rest.
[[nodiscard]] std::vector<FileToWrite> exportFiles(const Deployment& deployment, const std::string& guide,
                                                   const std::filesystem::path& folder);

/// The names of the files that exist already and that no export wrote.
[[nodiscard]] std::vector<std::string> foreignFilesInTheWay(const std::vector<FileToWrite>& files);

/// Creates the folder if it must, and writes all of the files or none. Throws InputError.
void writeExport(const std::vector<FileToWrite>& files);

} // namespace inferplan

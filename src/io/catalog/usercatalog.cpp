#include "io/catalog/usercatalog.h"

#include "core/text/inputerror.h"
#include "core/text/text.h"
#include "io/builtin/builtin.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/changesjson.h"
#include "io/files/files.h"
#include "io/json/reader.h"
#include "io/json/writer.h"

#include <cstdlib>

namespace inferplan {
namespace {

constexpr Bytes largestUserCatalog{30e6};

std::filesystem::path folderIn(const char* variable) {
    const char* value = std::getenv(variable);
    return value ? value : "";
}

} // namespace

std::filesystem::path dataFolder() {
    if (std::filesystem::path folder = folderIn("INFERPLAN_DATA_DIR"); !folder.empty())
        return folder;
    if (const std::filesystem::path folder = folderIn("XDG_DATA_HOME"); folder.is_absolute())
        return folder / "inferplan";
    const std::filesystem::path home = folderIn("HOME");
    return home.empty() ? home : home / ".local" / "share" / "inferplan";
}

std::filesystem::path userCatalogPath() {
    const std::filesystem::path folder = dataFolder();
    return folder.empty() ? folder : folder / "user-catalog.json";
}

CatalogChanges parseUserCatalog(std::string_view text, std::string_view origin) {
    const JsonDocument document(text, origin);
    return readChangesObject(document.root());
}

std::string userCatalogToJson(const CatalogChanges& changes) {
    return changesObject(changes).text();
}

CatalogChanges loadUserCatalog() {
    const std::filesystem::path path = userCatalogPath();
    std::error_code ignored;
    // A home that this user cannot enter, as in some containers, holds no catalog of theirs either.
    if (!std::filesystem::exists(std::filesystem::symlink_status(path, ignored)))
        return {};
    try {
        return parseUserCatalog(readFile(path, largestUserCatalog), path.string());
    } catch (const InputError& error) {
        throw InputError(phrase("Your catalog cannot be used. {} The file has been left as it is: correct it, or move "
                                "it away to go back to list prices.",
                                error.what()));
    }
}

CatalogChanges editUserCatalog(const CatalogEdit& edit) {
    const CatalogChanges before = loadUserCatalog();
    CatalogChanges changes = before;
    edit(changes);
    if (changes == before)
        return changes;
    static_cast<void>(applyChanges(builtinCatalog(), changes));
    const std::filesystem::path path = userCatalogPath();
    if (path.empty())
        throw InputError(phrase("There is no folder for your catalog. Set HOME or INFERPLAN_DATA_DIR."));
    const std::string text = userCatalogToJson(changes);
    changes = parseUserCatalog(text, path.string()); // What cannot be read back must not be written.
    std::error_code error;
    std::filesystem::create_directories(path.parent_path(), error);
    if (error) {
        throw InputError(phrase("{}: the folder cannot be made ({}). Set INFERPLAN_DATA_DIR to another.",
                                path.parent_path().string(), error.message()));
    }
    writeFileAtomically(path, text);
    return changes;
}

} // namespace inferplan

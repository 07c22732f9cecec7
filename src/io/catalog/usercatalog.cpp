#include "io/catalog/usercatalog.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "io/builtin/builtin.h"
#include "io/catalog/applychanges.h"
#include "io/catalog/changesjson.h"
#include "io/files/files.h"
#include "io/json/reader.h"
#include "io/json/writer.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QLockFile>
#include <QStandardPaths>

namespace inferplan {
namespace {

constexpr Bytes largestUserCatalog{30e6};

/// Waits until no other window or command is changing the catalog, and keeps them waiting in turn.
std::unique_ptr<QLockFile> lockCatalog(const std::filesystem::path& path) {
    using namespace std::chrono_literals;
    if (path.empty())
        throw InputError(phrase("There is no folder for your catalog. Set HOME or INFERPLAN_DATA_DIR."));
    std::error_code error;
    std::filesystem::create_directories(path.parent_path(), error);
    if (error) {
        throw InputError(phrase("{}: the folder cannot be made ({}). Set INFERPLAN_DATA_DIR to another.",
                                path.parent_path().string(), error.message()));
    }
    // Every link to one catalog must lead to the same lock.
    const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
    auto lock = std::make_unique<QLockFile>(QFile(error ? path : target).fileName() + ".lock");
    // The tries are short, because within one long try QLockFile pauses for up to several seconds.
    for (const QDeadlineTimer deadline(20s); !lock->tryLock(20ms);) {
        if (lock->error() != QLockFile::LockFailedError)
            throw InputError(
                phrase("{}: its folder cannot be written. Set INFERPLAN_DATA_DIR to another.", path.string()));
        if (deadline.hasExpired())
            throw InputError(phrase("{}: another inferplan is changing it. Try again in a moment.", path.string()));
    }
    return lock;
}

} // namespace

std::filesystem::path dataFolder() {
    if (const QString chosen = qEnvironmentVariable("INFERPLAN_DATA_DIR"); !chosen.isEmpty())
        return QDir(chosen).filesystemPath();
    QDir shared(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation));
    if (shared.isRelative()) // Qt 6.4 takes a relative XDG_DATA_HOME, which the XDG specification calls invalid.
        shared.setPath(QDir::home().filePath(".local/share"));
    // Without a home Qt answers with a folder below the root, where the user would never find the catalog again.
    if (qEnvironmentVariableIsEmpty("HOME") && shared.absolutePath() == "/.local/share")
        return {};
    return shared.filesystemPath() / "inferplan";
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

Catalog loadCatalog() {
    return applyChanges(builtinCatalog(), loadUserCatalog());
}

CatalogChanges editUserCatalog(const CatalogEdit& edit) {
    const std::filesystem::path path = userCatalogPath();
    const std::unique_ptr<QLockFile> lock = lockCatalog(path);
    const CatalogChanges before = loadUserCatalog();
    CatalogChanges changes = before;
    edit(changes);
    if (changes == before)
        return changes;
    static_cast<void>(applyChanges(builtinCatalog(), changes));
    const std::string text = userCatalogToJson(changes);
    changes = parseUserCatalog(text, path.string()); // What cannot be read back must not be written.
    writeFileAtomically(path, text);
    return changes;
}

} // namespace inferplan

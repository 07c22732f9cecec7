#include "io/files/files.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"

#include <QFile>
#include <QSaveFile>

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <memory>
#include <optional>
#include <vector>

namespace inferplan {
namespace {

namespace fs = std::filesystem;

std::error_code lastSystemError() {
    return {errno, std::generic_category()};
}

[[noreturn]] void failToRead(const fs::path& path, std::error_code cause) {
    if (cause == std::errc::no_such_file_or_directory)
        throw InputError(phrase("{}: there is no such file. Check its name and folder.", path.string()));
    if (cause == std::errc::is_a_directory)
        throw InputError(phrase("{}: this is a folder. Choose a file.", path.string()));
    throw InputError(phrase("{}: cannot be read ({}).", path.string(), cause.message()));
}

[[noreturn]] void failAsTooLarge(const fs::path& path, Bytes limit) {
    throw InputError(phrase("{}: the file is larger than the limit of {:g} MB. Check that it is the right one.",
                            path.string(), limit.value / 1e6));
}

[[noreturn]] void failToWrite(const fs::path& path, const std::string& cause) {
    throw InputError(phrase("{}: cannot be written ({}). Choose another place.", path.string(), cause));
}

/// Writes the content beside its place, where it waits for QSaveFile::commit(). A pipe or a device gets it at once,
/// since renaming a file over one would destroy it.
std::unique_ptr<QFileDevice> writeBeside(const fs::path& path, std::string_view content) {
    requireFolderOf(path);
    const QString name = QFile(path).fileName();
    if (QFile(name).filesystemFileName().filename() != path.filename()) // Qt would write to another name.
        failToWrite(path, phrase("its name is not valid UTF-8"));
    std::error_code ignored;
    std::unique_ptr<QFileDevice> file;
    if (const fs::file_status old = fs::status(path, ignored); fs::exists(old) && !fs::is_regular_file(old))
        file = std::make_unique<QFile>(name);
    else
        file = std::make_unique<QSaveFile>(name);
    if (!file->open(QIODevice::WriteOnly) ||
        file->write(content.data(), static_cast<qint64>(content.size())) != std::ssize(content) || !file->flush())
        failToWrite(path, file->errorString().toStdString());
    return file;
}

void putInPlace(const fs::path& path, QFileDevice& written) {
    if (auto* file = qobject_cast<QSaveFile*>(&written); file != nullptr && !file->commit())
        failToWrite(path, file->errorString().toStdString());
}

/// What a regular file holds. Empty when there is none.
std::optional<std::string> contentToRestore(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) ? std::optional(readFile(path, gigabytes(1))) : std::nullopt;
}

void restoreFile(const fs::path& path, const std::optional<std::string>& content) {
    std::error_code ignored;
    if (content)
        writeFileAtomically(path, *content);
    else if (fs::is_regular_file(path, ignored))
        fs::remove(fs::canonical(path, ignored), ignored);
}

} // namespace

std::string readFile(const fs::path& path, Bytes limit, const std::function<void(std::string_view)>& checkStart) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file)
        failToRead(path, lastSystemError());
    std::string content(sniffedBytes, '\0');
    content.resize(std::fread(content.data(), 1, content.size(), file.get()));
    if (checkStart)
        checkStart(content);
    std::error_code hasNoSize; // A pipe has none, and is measured as it is read.
    if (const auto size = fs::file_size(path, hasNoSize); !hasNoSize) {
        if (static_cast<double>(size) > limit.value)
            failAsTooLarge(path, limit);
        content.reserve(size);
    }
    std::array<char, 65536> chunk{};
    while (static_cast<double>(content.size()) <= limit.value && std::feof(file.get()) == 0 &&
           std::ferror(file.get()) == 0)
        content.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (static_cast<double>(content.size()) > limit.value)
        failAsTooLarge(path, limit);
    if (std::ferror(file.get()) != 0)
        failToRead(path, lastSystemError());
    return content;
}

std::string firstBytes(const fs::path& path) {
    if (std::error_code ignored; !fs::is_regular_file(path, ignored))
        return {};
    std::string start(sniffedBytes, '\0');
    start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    return start;
}

void requireFolderOf(const fs::path& path) {
    std::error_code cause;
    if (path.has_parent_path() && !fs::exists(path.parent_path(), cause) && !cause)
        throw InputError(phrase("{}: its folder does not exist. Create it or choose another.", path.string()));
}

bool isSameFile(const fs::path& a, const fs::path& b) {
    std::error_code error;
    if (fs::exists(a, error))
        return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
    const fs::path place = fs::weakly_canonical(fs::absolute(a, error), error);
    return !place.empty() && place == fs::weakly_canonical(fs::absolute(b, error), error);
}

void writeFileAtomically(const fs::path& path, std::string_view content) {
    putInPlace(path, *writeBeside(path, content));
}

void writeAllOrNone(std::span<const FileToWrite> files) {
    std::vector<std::unique_ptr<QFileDevice>> written;
    std::vector<std::optional<std::string>> before;
    for (const FileToWrite& file : files) {
        written.push_back(writeBeside(file.path, file.content));
        before.push_back(contentToRestore(file.path));
    }
    // Only the renames are left. They seldom fail, but can, as over another user's file in a shared folder.
    std::size_t placed = 0;
    try {
        for (; placed < files.size(); ++placed)
            putInPlace(files[placed].path, *written[placed]);
    } catch (const InputError&) {
        for (std::size_t index = 0; index < placed; ++index)
            restoreFile(files[index].path, before[index]);
        throw;
    }
}

} // namespace inferplan

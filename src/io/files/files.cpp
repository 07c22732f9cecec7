#include "io/files/files.h"

#include "core/text/inputerror.h"
#include "core/text/text.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include <unistd.h>

namespace inferplan {
namespace {

namespace fs = std::filesystem;

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, FileCloser>;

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

[[noreturn]] void failToWrite(const fs::path& path, std::error_code cause) {
    if (cause == std::errc::no_such_file_or_directory)
        throw InputError(phrase("{}: its folder does not exist. Create it or choose another.", path.string()));
    throw InputError(phrase("{}: cannot be written ({}). Choose another place.", path.string(), cause.message()));
}

[[noreturn]] void failAsTooLarge(const fs::path& path, Bytes limit) {
    throw InputError(phrase("{}: the file is larger than the limit of {:g} MB. Check that it is the right one.",
                            path.string(), limit.value / 1e6));
}

std::error_code writeAll(std::FILE* file, std::string_view content) {
    const bool written = content.empty() || std::fwrite(content.data(), 1, content.size(), file) == content.size();
    return written && std::fflush(file) == 0 ? std::error_code{} : lastSystemError();
}

std::error_code replaceFile(const fs::path& target, fs::file_status old, std::string_view content) {
    const fs::path temporary = target.parent_path() / fmt::format(".inferplan-{:08x}.tmp", std::random_device{}());
    const OpenFile file(std::fopen(temporary.c_str(), "wbx"));
    if (!file)
        return lastSystemError();
    std::error_code ignored;
    if (fs::exists(old)) // Some file systems have no permissions to set.
        fs::permissions(temporary, old.permissions(), ignored);
    std::error_code error = writeAll(file.get(), content);
    if (!error && fsync(fileno(file.get())) != 0)
        error = lastSystemError();
    if (!error)
        fs::rename(temporary, target, error);
    if (error)
        fs::remove(temporary, ignored);
    return error;
}

} // namespace

std::string readFile(const fs::path& path, Bytes limit, const std::function<void(std::string_view)>& checkStart) {
    const OpenFile file(std::fopen(path.c_str(), "rb"));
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

void requireFolderOf(const fs::path& path) {
    std::error_code cause;
    if (path.has_parent_path() && !fs::exists(path.parent_path(), cause) && !cause)
        failToWrite(path, std::make_error_code(std::errc::no_such_file_or_directory));
}

void writeFileAtomically(const fs::path& path, std::string_view content) {
    std::error_code error;
    const fs::file_status old = fs::status(path, error);
    if (!fs::exists(old)) {
        error = replaceFile(path, old, content);
    } else if (!fs::is_regular_file(old)) { // Renaming over a pipe or a device would destroy it.
        const OpenFile file(std::fopen(path.c_str(), "wb"));
        error = file ? writeAll(file.get(), content) : lastSystemError();
    } else if (access(path.c_str(), W_OK) != 0) { // A rename would get past a read-only mark.
        error = lastSystemError();
    } else if (const fs::path target = fs::canonical(path, error); !error) { // A link stays a link.
        error = replaceFile(target, old, content);
    }
    if (error)
        failToWrite(path, error);
}

} // namespace inferplan

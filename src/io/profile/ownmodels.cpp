#include "io/profile/ownmodels.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "io/catalog/usercatalog.h"
#include "io/files/files.h"
#include "io/profile/profilefile.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>

namespace inferplan {
namespace {

constexpr Bytes largestOwnModel{30e6};

std::filesystem::path ownModelsFolder() {
    const std::filesystem::path data = dataFolder();
    return data.empty() ? data : data / "models";
}

std::string ownModelFileName(const std::string& name, const std::string& json) {
    static const QRegularExpression separators("[^a-z0-9]+");
    QStringList words = QString::fromStdString(name).toLower().left(60).split(separators, Qt::SkipEmptyParts);
    words.append(QCryptographicHash::hash(QByteArray::fromStdString(json), QCryptographicHash::Sha1).toHex().left(12));
    return words.join(u'-').toStdString() + ".json";
}

} // namespace

OwnModels loadOwnModels(const Catalog& catalog) {
    OwnModels own;
    const std::filesystem::path folder = ownModelsFolder();
    if (folder.empty())
        return own;
    for (const QFileInfo& file : QDir(folder).entryInfoList({"*.json"}, QDir::Files, QDir::Name)) {
        const std::filesystem::path path = folder / QFile::encodeName(file.fileName()).toStdString();
        try {
            own.models.push_back({parseProfile(readFile(path, largestOwnModel), path.string(), catalog), path});
        } catch (const InputError& error) {
            own.problems.emplace_back(error.what());
        }
    }
    return own;
}

std::filesystem::path saveOwnModel(const ModelProfile& profile) {
    const std::filesystem::path folder = ownModelsFolder();
    if (folder.empty())
        throw InputError(phrase("There is no folder for your models. Set HOME or INFERPLAN_DATA_DIR."));
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
        throw InputError(phrase("{}: the folder cannot be made ({}). Set INFERPLAN_DATA_DIR to another.",
                                folder.string(), error.message()));
    }
    const std::string json = profileToJson(profile);
    std::filesystem::path path = folder / ownModelFileName(profile.name, json);
    writeFileAtomically(path, json);
    return path;
}

void removeOwnModel(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::remove(path, error);
    if (error)
        throw InputError(phrase("{}: it cannot be removed ({}).", path.string(), error.message()));
}

} // namespace inferplan

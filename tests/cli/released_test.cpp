// What release 0.1.0 promised. Its own program printed the flags and keys and saved the files in
// tests/fixtures/release-0.1.0, and they are never edited. A later release adds a folder beside that one.
#include "cli/command.h"
#include "io/builtin/builtin.h"
#include "io/catalog/catalogfile.h"
#include "io/catalog/usercatalog.h"
#include "io/files/files.h"
#include "io/profile/profilefile.h"
#include "io/scenario/scenariofile.h"
#include "support/fixtures.h"
#include "support/runcli.h"

#include <QCryptographicHash>
#include <QStringList>

#include <gmock/gmock.h>

#include <set>

namespace inferplan {
namespace {

std::string releasedText(const std::string& name) {
    return readFile(fixture("release-0.1.0/" + name), Bytes{1e6});
}

/// The path of every key, with "*" for the items of a list.
void collectKeyPaths(const nlohmann::json& json, const std::string& path, std::set<std::string>& paths) {
    if (!json.is_structured())
        return;
    for (const auto& [key, value] : json.items())
        collectKeyPaths(value, *paths.insert(path + '/' + (json.is_array() ? "*" : key)).first, paths);
}

/// `released` is a flag as the help printed it, such as "--pricing on-demand|spot|1y|3y".
void expectStillAFlag(const Command& command, const QString& released) {
    const auto flag = std::ranges::find(command.flags, released.section(u' ', 0, 0).toStdString(), &Flag::name);
    ASSERT_NE(flag, command.flags.end());
    const QString value = released.section(u' ', 1);
    EXPECT_EQ(flag->value.empty(), value.isEmpty());
    const QStringList choices = QString::fromStdString(flag->value).split(u'|');
    for (const QString& choice : value.split(u'|')) {
        const bool isLiteral = value.contains(u'|') && choice == choice.toLower();
        EXPECT_TRUE(!isLiteral || choices.contains(choice)) << choice.toStdString();
    }
}

TEST(Released, CommandsAndFlagsStillExist) {
    const std::vector<Command> commands = allCommands();
    const auto released = nlohmann::json::parse(releasedText("flags.json"));
    for (const auto& [name, flags] : released.items()) {
        const auto command = std::ranges::find(commands, name, &Command::name);
        ASSERT_NE(command, commands.end()) << name;
        for (const std::string flag : flags) {
            SCOPED_TRACE(testing::Message() << name << ' ' << flag);
            expectStillAFlag(*command, QString::fromStdString(flag));
        }
    }
    for (const char* action : {"refresh", "set", "discount", "reset", "add-machine", "add-cpu", "add-gpu", "remove"})
        EXPECT_THAT(runCli("prices", {action}).err, testing::HasSubstr(std::string("inferplan-cli prices ") + action));
}

TEST(Released, JsonKeysStillExist) {
    const auto released = nlohmann::json::parse(releasedText("keys.json"));
    const std::string userCatalog = releasedText("user-catalog.json");
    const std::filesystem::path before = std::filesystem::current_path();
    const ScratchDataFolder folder;
    std::filesystem::create_directory_symlink(fixture(""), folder.pathOf("fixtures"));
    std::filesystem::current_path(folder.pathOf(""));
    for (const auto& [line, keys] : released.items()) {
        folder.write("user-catalog.json", line == "prices list" ? userCatalog : "{}");
        const CliRun run = runCli(line + " --json");
        std::set<std::string> paths;
        collectKeyPaths(nlohmann::json::parse(run.out, nullptr, false), "", paths);
        for (const std::string key : keys)
            EXPECT_TRUE(paths.contains(key)) << line << ": " << key << ' ' << run.err;
    }
    std::filesystem::current_path(before);
}

/// Opens a file of any kind that a release saves, and returns what saving it again would write.
std::string savedAgain(const std::string& name) {
    const std::string text = releasedText(name);
    if (name.ends_with(".scenario.json"))
        return scenarioToJson(parseScenario(text, name, builtinCatalog()));
    if (name.ends_with(".profile.json"))
        return profileToJson(parseProfile(text, name, builtinCatalog()));
    return userCatalogToJson(parseUserCatalog(text, name));
}

TEST(Released, SavedFilesOpenWhole) {
    for (const char* name :
         {"reference.scenario.json", "cameras.scenario.json", "every-field.scenario.json", "own-catalog.scenario.json",
          "request-log.scenario.json", "every-field.profile.json", "imported.profile.json", "user-catalog.json"}) {
        const auto released = nlohmann::json::parse(releasedText(name)).flatten();
        const auto saved = nlohmann::json::parse(savedAgain(name)).flatten();
        for (const auto& [path, value] : released.items()) {
            const auto kept = saved.value(path, nlohmann::json("lost"));
            if (value.is_number() && kept.is_number())
                EXPECT_DOUBLE_EQ(kept.get<double>(), value.get<double>()) << name << path;
            else
                EXPECT_EQ(kept, value) << name << path;
        }
    }
    // No command saves a catalog, so this one is written by hand. The catalog file's own tests check its values.
    const std::string catalog = readFile(fixture("format1/catalog.json"), Bytes{1e6});
    EXPECT_FALSE(parseCatalog({{"catalog.json", catalog}}).instances.empty());
}

TEST(Released, FixturesAreNeverEdited) {
    const std::pair<const char*, const char*> digests[] = {
        {"format1", "4b26ca68659824bfe004149cd08a632f1e2f3a70"},
        {"release-0.1.0", "f006cae442d1efca19cefaabe2ecdbe2c8d6dceb"}};
    for (const auto& [folder, digest] : digests) {
        std::set<std::filesystem::path> files;
        for (const auto& entry : std::filesystem::directory_iterator(fixture(folder)))
            files.insert(entry.path());
        QCryptographicHash hash(QCryptographicHash::Sha1);
        for (const std::filesystem::path& file : files)
            hash.addData(QByteArray::fromStdString(readFile(file, Bytes{1e6})));
        EXPECT_EQ(hash.result().toHex().toStdString(), digest) << "Restore " << folder << ", and add a new fixture.";
    }
}

} // namespace
} // namespace inferplan

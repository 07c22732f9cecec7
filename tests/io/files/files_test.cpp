#include "io/files/files.h"

#include "core/text/inputerror.h"
#include "core/text/shell.h"
#include "support/scratchfolder.h"

#include <QProcess>

#include <gmock/gmock.h>

#include <random>

namespace inferplan {
namespace {

namespace fs = std::filesystem;

TEST(ShellWord, QuotesOnlyWhatNeedsIt) {
    EXPECT_EQ(shellWord("g4dn.xlarge"), "g4dn.xlarge");
    EXPECT_EQ(shellWord("my model.json"), "'my model.json'");
    EXPECT_EQ(shellWord(""), "''");
    EXPECT_EQ(shellWord("it's"), R"('it'\''s')");
}

TEST(ShellWord, ComesBackFromTheShellUnchanged) {
    std::vector<std::string> texts = {"x'$(echo RAN)'", "`echo RAN`", "~", "*", "a\nb", "=ls", "#", "größe", "a\\"};
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the cases must repeat.
    constexpr std::string_view alphabet = "a7 '\"\\$!{},*?~#=\t\n\x1b";
    while (texts.size() < 300) {
        std::string& text = texts.emplace_back(1 + (random() % 8), ' ');
        std::ranges::generate(text, [&] { return alphabet[random() % alphabet.size()]; });
    }
    std::string command = "printf '[%s]'";
    std::string expected;
    for (const std::string& text : texts) {
        command += " " + shellWord(text);
        expected += "[" + text + "]";
    }
    EXPECT_THAT(command, testing::Not(testing::HasSubstr("\n")));
    QProcess shell;
    shell.start("bash", {"-c", QString::fromStdString(command)});
    ASSERT_TRUE(shell.waitForFinished());
    EXPECT_EQ(shell.readAllStandardOutput().toStdString(), expected);
}

TEST(SeveralFiles, AreWrittenAllOrNone) {
    const ScratchFolder folder;
    const fs::path old = folder.path() / "old";
    const fs::path blocked = folder.path() / "blocked";
    const std::vector<FileToWrite> files = {{old, "after"}, {folder.path() / "new", "new"}, {blocked, "last"}};
    writeFileAtomically(old, "before");
    fs::create_directory(blocked);
    EXPECT_THROW(writeAllOrNone(files), InputError);
    EXPECT_EQ(readFile(old, Bytes{99}), "before");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);

    fs::remove(blocked);
    writeAllOrNone(files);
    for (const FileToWrite& file : files)
        EXPECT_EQ(readFile(file.path, Bytes{99}), file.content);
}

TEST(SameFile, IsKnownThroughAnyLink) {
    const ScratchFolder folder;
    const fs::path& in = folder.path();
    writeFileAtomically(in / "a", "text");
    writeFileAtomically(in / "copy", "text");
    fs::create_symlink("a", in / "soft");
    fs::create_hard_link(in / "a", in / "hard");
    fs::create_directory_symlink(".", in / "here");
    for (const char* name : {"a", "./a", "soft", "hard", "here/a"})
        EXPECT_TRUE(isSameFile(in / "a", in / name)) << name;
    EXPECT_TRUE(isSameFile(in / "unwritten", in / "here/unwritten"));
    EXPECT_FALSE(isSameFile(in / "a", in / "copy"));
    EXPECT_FALSE(isSameFile(in / "unwritten", in / "a"));
}

} // namespace
} // namespace inferplan

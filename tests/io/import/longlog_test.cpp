#include "io/formatsupport.h"
#include "io/import/importing.h"
#include "support/scratchfolder.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace inferplan {
namespace {

constexpr int longLogLines = 6'000;

/// About 7 MB, which is several pieces. `line` takes the time as {0} and a padding as {1}.
std::string longLog(std::string text, std::string_view line) {
    for (int index = 0; index < longLogLines; ++index) {
        const std::string time = fmt::format("{:.3f}", 1'738'317'600 + index * 0.1 + index % 7 * 0.01);
        text += fmt::format(fmt::runtime(line), time, std::string(1000 + index % 300, 'x'));
    }
    return text;
}

TEST(LongLog, GivesTheSameInPiecesAsWhole) {
    const ScratchFolder folder;
    const std::pair<const char*, std::string> cases[] = {
        {"a table with line breaks in its cells", longLog("time,note\r\n", "{0},\"{1}\r\n1,b\"\r\n")},
        {"lines that end in CR", longLog("", "ts={0} note={1}\r")},
    };
    for (const auto& [name, text] : cases) {
        writeFileAtomically(folder.path() / "sample", text);
        const Recording recording = importTraffic(folder.path() / "sample").recording;
        EXPECT_EQ(requestsIn(recording), longLogLines) << name;
        EXPECT_TRUE(recording == std::get<TrafficFile>(importedText(text).content).recording) << name;
    }
}

TEST(LongLog, NamesTheLineOfALateFault) {
    const ScratchFolder folder;
    writeFileAtomically(folder.path() / "log", longLog("time,note\r\n", "{0},{1}\r\n") + "soon,x");
    EXPECT_THAT(refusalOf([&] { return importTraffic(folder.path() / "log"); }),
                testing::HasSubstr(fmt::format("line {}: \"soon\"", longLogLines + 2)));
}

TEST(LongLog, StopsAtThePieceAfterItIsCancelled) {
    const ScratchFolder folder;
    writeFileAtomically(folder.path() / "log", longLog("", "ts={0} note={1}\n"));
    std::stop_source stop;
    std::vector<double> shares;
    const auto stopAtSecond = [&](double share) {
        shares.push_back(share);
        if (shares.size() == 2)
            stop.request_stop();
    };
    const ImportHints hints{.progress = {stop.get_token(), stopAtSecond}};
    EXPECT_THAT(refusalOf([&] { return importFile(folder.path() / "log", builtinCatalog(), hints); }),
                testing::HasSubstr("cancelled"));
    ASSERT_EQ(shares.size(), 2U);
    EXPECT_LT(shares[0], shares[1]);
    EXPECT_LT(shares[1], 1);
}

} // namespace
} // namespace inferplan

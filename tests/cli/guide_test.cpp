#include "support/runcli.h"
#include "support/scratchfolder.h"

#include <gmock/gmock.h>

#include <fstream>

namespace inferplan {
namespace {

/// The guide's JSON block is the file that its commands call shelf.json.
TEST(Guide, ShowsWhatItsCommandsPrint) {
    const ScratchDataFolder ownCatalog;
    const ScratchFolder folder;
    const std::string profile = (folder.path() / "shelf.json").string();
    std::ifstream guide(std::filesystem::canonical("fixtures") / "../../docs/guide.md");
    std::string block;
    std::string output;
    int checkedLines = 0;
    for (std::string line; std::getline(guide, line);) {
        for (std::string rest; line.ends_with('\\') && std::getline(guide, rest);)
            line.replace(line.size() - 1, 1, rest);
        if (line.starts_with("```")) {
            block = line.substr(3);
        } else if (block == "json") {
            std::ofstream(profile, std::ios::app) << line;
        } else if (block == "console" && line.starts_with("$ inferplan-cli ")) {
            if (const std::size_t name = line.find("shelf.json"); name != std::string::npos)
                line.replace(name, std::string_view("shelf.json").size(), profile);
            const CliRun run = runCli(line.substr(std::string_view("$ inferplan-cli ").size()));
            EXPECT_EQ(run.status, 0) << line << "\n" << run.err;
            output = run.out;
        } else if (block == "console") {
            EXPECT_THAT(output, testing::HasSubstr(line));
            ++checkedLines;
        }
    }
    EXPECT_GE(checkedLines, 16);
}

} // namespace
} // namespace inferplan

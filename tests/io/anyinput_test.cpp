#include "io/files/files.h"
#include "support/fixtures.h"
#include "support/parsers.h"

#include <gtest/gtest.h>
#include <map>
#include <random>

namespace inferplan {
namespace {

/// By file name.
std::map<std::string, std::string> inputsIn(const std::filesystem::path& folder) {
    std::map<std::string, std::string> inputs;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        inputs[entry.path().filename().string()] = readFile(entry.path(), Bytes{1e6});
    return inputs;
}

std::string damaged(std::string bytes, std::mt19937& random) {
    constexpr std::string_view oddities[] = {"", "-", "0", "1e999", "99999999999999999999", "\n", ",", "\"", "{", "]"};
    for (auto edits = 1 + random() % 3; edits > 0; --edits)
        bytes.replace(random() % (bytes.size() + 1), random() % 6, oddities[random() % std::size(oddities)]);
    return bytes;
}

TEST(AnyInput, DamagedSeedsAreReadOrRefusedButNeverCrash) {
    std::mt19937 random(7);
    for (const parsers::Parser& parser : parsers::all) {
        int refused = 0;
        for (const auto& [name, seed] : inputsIn(fixture("seeds") / parser.name)) {
            SCOPED_TRACE(name);
            EXPECT_TRUE(parser.accepts(seed));
            for (int trial = 0; trial < 40; ++trial) {
                const std::string input = damaged(seed, random);
                EXPECT_NO_THROW(refused += parser.accepts(input) ? 0 : 1) << input;
            }
        }
        EXPECT_GT(refused, 0) << parser.name;
    }
}

} // namespace
} // namespace inferplan

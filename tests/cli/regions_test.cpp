#include "support/runcli.h"

#include <gmock/gmock.h>
#include <set>

namespace inferplan {
namespace {

using testing::HasSubstr;

TEST(RegionFlags, CoverASetThatIsSavedAndCanBeLeftAgain) {
    const ScratchDataFolder folder;
    const std::string path = folder.pathOf("europe.json");
    const auto regionsOf = [](const CliRun& run) {
        const nlohmann::json plan = run.json();
        std::set<std::string> regions;
        for (const auto& option : plan["options"])
            regions.insert(option["region"].get<std::string>());
        return regions;
    };
    const std::set<std::string> both{"eu-west-1", "eu-central-1"};
    EXPECT_EQ(regionsOf(runCli("plan --json --instance g4dn --regions EU-west-1,eu-central-1", {"--save", path})),
              both);
    EXPECT_EQ(regionsOf(runCli("plan --json", {path})), both);
    EXPECT_EQ(regionsOf(runCli("plan --json --instance g4dn --region eu-west-1,eu-central-1")), both);
    EXPECT_THAT(regionsOf(runCli("plan --json --region us-west-2", {path})), testing::ElementsAre("us-west-2"));
    EXPECT_EQ(runCli("catalog --json g4dn --regions eu-west-1,us-east-1").json()["instances"].size(),
              2 * runCli("catalog --json g4dn").json()["instances"].size());
}

TEST(RegionFlags, RefuseWhatTheSetLacks) {
    const std::pair<const char*, const char*> cases[] = {
        {"plan --regions eu-west-1,westeurop", "westeurope"},
        {"plan --provider aws --regions eu-west-1,westeurope", "--regions on AWS"},
        {"plan --region eu-west-1 --regions eu-west-1,westeurope", "--regions"},
        {"plan --regions europe-west4,westeurope --instance g4dn.xlarge", "no price for g4dn.xlarge"},
    };
    for (const auto& [line, message] : cases)
        EXPECT_THAT(runCli(line).err, HasSubstr(message)) << line;
}

} // namespace
} // namespace inferplan

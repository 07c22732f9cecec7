#include "support/runcli.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

namespace inferplan {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// A file in the test program's folder, removed afterwards.
struct PlanOutput {
    std::string path;

    ~PlanOutput() {
        std::error_code ignored;
        std::filesystem::remove(path, ignored);
    }
};

/// A page to an element, with each run of white space as one space.
std::vector<std::string> pdfPages(const std::string& pdf) {
    const PlanOutput text{pdf + ".txt"};
    EXPECT_EQ(std::system(("pdftotext -layout " + pdf + " " + text.path).c_str()), 0);
    std::ifstream in(text.path);
    std::vector<std::string> pages;
    for (std::string page; std::getline(in, page, '\f');) {
        std::istringstream words(page);
        pages.emplace_back();
        for (std::string word; words >> word;)
            pages.back() += word + ' ';
    }
    return pages;
}

TEST(PlanCommand, GivesTheReferenceFleet) {
    const CliRun run = runCli("plan --instance g4dn.xlarge --precision fp16 --gateway c6i.xlarge --json");
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(run.err, "");
    const auto json = run.json();
    EXPECT_EQ(json["verdict"], "gpu");
    EXPECT_NEAR(json["preprocess_vcpus"].get<double>(), 3, 1e-9);
    ASSERT_EQ(json["options"].size(), 1U);
    for (const auto& option : {json["gpu"], json["options"][0]}) {
        EXPECT_EQ(option["count"], 2);
        EXPECT_EQ(option["gateway_instance"], "c6i.xlarge");
        EXPECT_EQ(option["gateway_count"], 2);
        EXPECT_NEAR(option["usd_per_hour"].get<double>(), 1.392, 1e-9);
        EXPECT_NEAR(option["usd_per_million"].get<double>(), 3.33, 0.005);
        EXPECT_EQ(option["basis"], "reference");
    }
    EXPECT_THAT(runCli("plan --details").out, AllOf(HasSubstr("$1,016 a month"), HasSubstr("500/s × 6 ms")));
}

TEST(PlanCommand, KeepsTheKeysThatScriptsRelyOn) {
    const auto json = runCli("plan --json").json();
    EXPECT_GT(json.at("break_even_per_s").get<double>(), 0);
    for (const auto& option : {json.at("cpu"), json.at("gpu"), json.at("options").back()}) {
        for (const char* key :
             {"instance", "kind", "precision", "count", "gateway_instance", "gateway_count", "max_batch", "mean_batch",
              "latency_ms", "meets_target", "usd_per_hour", "usd_per_month", "usd_per_million", "bottleneck", "basis"})
            EXPECT_TRUE(option.contains(key)) << key;
    }
}

TEST(PlanCommand, FlagsReachTheAnswer) {
    const struct {
        const char* flags;
        const char* pointer;
        nlohmann::json expected;
    } cases[] = {
        {"--rate 1", "/verdict", "cpu"},
        {"--instance c7g.xlarge", "/cpu/instance", "c7g.xlarge"},
        {"--instance c7g.xlarge", "/gpu/instance", "g4dn.xlarge"},
        {"--instance G5.xlarge --precision bf16", "/options/0/precision", "bf16"},
        {"--instance n2", "/gpu/provider", "gcp"},
        {"--instance g4dn --region us-west-2", "/gpu/region", "us-west-2"},
        {"--instance any --precision fp16", "/cpu/precision", "fp32"},
        {"--instance any --precision fp16 --max-batch 5", "/options/0/max_batch", 5},
        {"--instance g4dn --precision int8", "/cpu/precision", "int8"},
        {"--instance g4dn.xlarge --count 3", "/options/0/count", 3},
        {"--instance g4dn.xlarge --count 2 --max-batch 1", "/gpu/latency_ms", nullptr},
        {"--instance g4dn.xlarge --preprocess-on same", "/options/0/gateway_count", 0},
        {"--instance g4dn.xlarge --gateway-count 4", "/gpu/gateway_count", 4},
        {"--instance g4dn.xlarge --spare 2", "/gpu/count", 3},
        {"--instance g4dn.xlarge --runtime openvino", "/cpu/runtime", "openvino"},
        {"--instance g4dn.xlarge --runtime openvino", "/gpu/runtime", "tensorrt"},
        {"--instance g4dn.xlarge --tensor float32 --gateway-count 2", "/gpu/bottleneck", "network"},
        {"--instance g4dn.xlarge --cameras 10 --camera-fps 25 --preprocess-ms 4", "/preprocess_vcpus", 1.0},
    };
    for (const auto& [flags, pointer, expected] : cases) {
        const CliRun run = runCli(std::string("plan --json ") + flags);
        ASSERT_LT(run.status, 2) << flags << ": " << run.err;
        EXPECT_EQ(run.json().at(nlohmann::json::json_pointer(pointer)), expected) << flags;
    }
}

TEST(PlanCommand, TheRateAloneScalesTheAverage) {
    const auto gpu = runCli("plan --json --instance g4dn.xlarge --rate 250").json()["gpu"];
    EXPECT_NEAR(gpu["usd_per_million"].get<double>(), gpu["usd_per_hour"].get<double>() / (58 * 3600) * 1e6, 1e-9);
}

TEST(PlanCommand, ExitsWithOneOnlyWhenNothingMeetsTheTarget) {
    const CliRun impossible = runCli("plan --latency-ms 0.5 --json");
    EXPECT_EQ(impossible.status, 1);
    EXPECT_EQ(impossible.json()["verdict"], "none");
    const CliRun elsewhere = runCli("plan --count 2 --max-batch 1 --cpu-instance c6i.large --json");
    EXPECT_EQ(elsewhere.status, 0);
    EXPECT_EQ(elsewhere.json()["verdict"], "none");
    EXPECT_EQ(elsewhere.json()["options"][0]["meets_target"], true);
}

TEST(PlanCommand, ASavedScenarioGivesTheSameAnswer) {
    const PlanOutput saved{"plan-saved.json"};
    const CliRun first = runCli("plan --json --instance g5 --rate 900 --percentile 99.9 --pricing 1y --max-batch 8 "
                                "--jitter 5% --balancing round-robin --save " +
                                saved.path);
    ASSERT_EQ(first.status, 0) << first.err;
    EXPECT_EQ(runCli("plan --json " + saved.path).out, first.out);
}

TEST(ReportCommand, PageOneStandsAloneOnEitherPaper) {
    for (const std::string paper : {"a4", "letter"}) {
        const PlanOutput pdf{"plan-" + paper + ".pdf"};
        const CliRun run = runCli("report --paper " + paper + " -o " + pdf.path, {"--name", "<b>R&D</b> {0} traffic"});
        ASSERT_EQ(run.status, 0) << run.err;
        const std::vector<std::string> pages = pdfPages(pdf.path);
        ASSERT_GE(pages.size(), 3U);
        for (const char* text : {"<b>R&D</b> {0} traffic", "Rent 2 × g4dn.xlarge", "$1,016", "$3.33", "Signature"})
            EXPECT_THAT(pages[0], HasSubstr(text)) << paper;
        EXPECT_THAT(pages[1], testing::StartsWith("Appendix A")) << paper;
        for (const char* text : {"Latency against traffic", "The arithmetic", "Break-even", "Alternatives",
                                 "Traffic over time", "this hardware", "Assumptions", "dated 20"})
            EXPECT_THAT(pages, testing::Contains(HasSubstr(text))) << paper;
    }
}

TEST(ReportCommand, ATieWithManyRisksStillFitsOnPageOne) {
    const PlanOutput pdf{"plan-tie.pdf"};
    const auto breakEven = runCli("plan --json --top 0 --pricing spot --gpu-precision fp32").json()["break_even_per_s"];
    runCli("report --paper letter --pricing spot --gpu-precision fp32 --tensor float32 -o " + pdf.path,
           {"--rate", breakEven.dump()});
    const std::vector<std::string> pages = pdfPages(pdf.path);
    EXPECT_THAT(pages.at(0), AllOf(HasSubstr("too close to call"), HasSubstr("Spot machines"), HasSubstr("Signature")));
    EXPECT_THAT(pages.at(1), AllOf(testing::StartsWith("Appendix A"), HasSubstr("tensor cores")));
}

TEST(ReportCommand, TakesAndSavesItsTitleAuthorNotesAndAppendices) {
    const PlanOutput pdf{"plan-own.pdf"};
    const PlanOutput saved{"plan-own.json"};
    const std::string notes = "First paragraph.\n\n" + std::string(1500, 'n');
    const CliRun run =
        runCli("report --title Ask --author Ada --appendices charts --save " + saved.path + " -o " + pdf.path,
               {"--notes", notes});
    ASSERT_EQ(run.status, 0) << run.err;
    const std::vector<std::string> pages = pdfPages(pdf.path);
    EXPECT_THAT(pages.at(0), AllOf(testing::StartsWith("Ask"), HasSubstr("Prepared by Ada")));
    EXPECT_THAT(pages, testing::Contains(HasSubstr("First paragraph.")));
    EXPECT_THAT(pages, testing::Contains(HasSubstr("Appendix A. Charts")));
    EXPECT_THAT(pages, testing::Each(testing::Not(HasSubstr("Appendix B"))));
    ASSERT_EQ(runCli("report " + saved.path + " -o " + pdf.path).status, 0);
    EXPECT_EQ(pdfPages(pdf.path), pages);
    EXPECT_THAT(runCli("report --appendices chart -o " + pdf.path).err, HasSubstr("charts"));
}

TEST(PlanCommand, GivesTheAutoscaledSumOfTheReplayBesideTheFixedOne) {
    const std::string flags =
        " --json --rate 1500 --average-rate 100 --autoscale --start-up-s 30 --instance g4dn.xlarge";
    const auto plan = runCli("plan --top 0" + flags).json();
    const double day = runCli("replay" + flags).json()["usd"];
    EXPECT_NEAR(plan["autoscaled_usd_per_month"].get<double>(), day * 730 / 24, 1e-6);
    EXPECT_GT(plan["gpu"]["usd_per_month"].get<double>(), day * 730 / 24);
    EXPECT_TRUE(runCli("plan --json --top 0").json().at("autoscaled_usd_per_month").is_null());
}

TEST(ReportCommand, ExplainsAPlanThatMissesItsTarget) {
    const PlanOutput pdf{"plan-missed.pdf"};
    EXPECT_EQ(runCli("report --latency-ms 0.5 -o " + pdf.path).status, 1);
    EXPECT_THAT(pdfPages(pdf.path).at(0), AllOf(HasSubstr("Neither fleet meets"), HasSubstr("relax the target")));
}

} // namespace
} // namespace inferplan

#include "io/import/importing.h"
#include "io/table/tablereader.h"
#include "io/table/timestamps.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <random>

namespace inferplan {
namespace {

using testing::HasSubstr;
using Pairs = std::vector<std::pair<int, double>>;

Pairs batchesAndMs(std::string_view text, const Answers& answers = {}) {
    Pairs pairs;
    const Imported file = importedText(text, answers);
    for (const TimedBatch& measurement : std::get<Benchmark>(file.content).measurements)
        pairs.emplace_back(measurement.batch.value(), std::round(inMilliseconds(measurement.time) * 1e6) / 1e6);
    return pairs;
}

TEST(TimingTable, ReadsAsPeopleSaveIt) {
    const struct {
        const char* name;
        const char* text;
    } cases[] = {
        {"plain", "batch,latency_ms\n1,2.5\n8,1250\n"},
        {"Windows", "Batch Size,Latency (ms)\r\n1,2.5\r\n\r\n8,1250\r\n,\r\n"},
        {"other words", "Batch (n),seconds\n1,0.0025\n8,1.25\n"},
        {"old Mac", "batch,latency_ms\r1,2.5\r8,1250"},
        {"German", "batch;latency_ms\n1;2,5\n8;1.250\n"},
        {"French", "batch;latency_ms\n1;2,5\n8;1\u202f250,0\n"},
        {"thousands", "batch,latency_ms\n1,2.5\n8,\"1,250\"\n"},
        {"sep line", "sep=|\nbatch|latency_ms\n1|2.5\n8|1250\n"},
        {"titles", "T4, run 3\nExported,2025-01-31\n\nSize,\nbatch,latency_ms\n1,2.5\n8,1250\nTotal,1252.5\n"},
        {"units row", "batch\tlatency\n-\tms\n1\t2.5\n8\t1250\n"},
        {"units in cells", "batch,time\n1,2500 \u00b5s\n8,1.25s\n"},
        {"seconds", "latency_s,note,batch\n0.0025,\"warm, \"\"idle\"\"\nGPU\",1\n1.25e0,,8.0\n"},
        {"throughput", "batch,images/s\n1,400\n8,6.4\n"},
        {"batches a second", "batch,batches per second\n1,400\n8,0.8\n"},
        {"per item", "batch,ms per image\n1,2.5\n8,156.25\n"},
        {"unit from the throughput", "batch,latency,throughput\n1,0.0025,400\n8,1.25,6.4\n"},
        {"mean before others", "batch,queue_ms,p99_ms,mean_ms\n1,9,7,2.5\n8,9,2000,1250\n"},
        {"loaded rows", "batch,concurrency,latency_ms\n1,1,2.5\n1,4,10\n8,1,1250\n"},
        {"Markdown", "```\n| batch | latency (ms) |\n|---:|---|\n| 1 | 2.5 |\n| 8 | 1250 |\n```\n"},
        {"aligned", "batch size   latency (ms)\n         1   2.5\n         8   1250\n"},
        {"spaces", "# batch latency_ms\n1 2.5\n8 1250\n"},
        {"two files joined", "batch,latency_ms\n1,2.5\nbatch,latency_ms\n# again\n8,1250\n"},
        {"no header", "1\t2.5 ms\n8\t1250 ms\n"},
    };
    for (const auto& row : cases) {
        SCOPED_TRACE(row.name);
        ASSERT_EQ(importRefusal(row.text), "");
        EXPECT_EQ(batchesAndMs(row.text), (Pairs{{1, 2.5}, {8, 1250}}));
    }
}

TEST(TimingTable, AsksRatherThanGuesses) {
    const char* grouped = "batch;latency_ms\n1;1,250\n";
    EXPECT_EQ(doubtAsked(grouped), Doubt::Decimal);
    EXPECT_EQ(batchesAndMs(grouped, {{Doubt::Decimal, "point"}}), (Pairs{{1, 1250}}));
    EXPECT_EQ(batchesAndMs(grouped, {{Doubt::Decimal, "comma"}}), (Pairs{{1, 1.25}}));
    EXPECT_EQ(batchesAndMs("batch,latency_ms\n1,1.250\n"), (Pairs{{1, 1.25}}));

    EXPECT_EQ(doubtAsked("batch,latency\n1,3\n"), Doubt::TimeUnit);
    EXPECT_EQ(batchesAndMs("batch,latency\n1,3\n", {{Doubt::TimeUnit, "s"}}), (Pairs{{1, 3000}}));

    const char* wide = "batch,T4 (ms),L4 (ms)\n1,3,2\n8,8,5\n";
    EXPECT_EQ(doubtAsked(wide), Doubt::Series);
    EXPECT_EQ(batchesAndMs(wide, {{Doubt::Series, "L4"}}), (Pairs{{1, 2}, {8, 5}}));

    const char* models = "model,batch,latency_ms\nsmall,1,2\nlarge,1,9\n";
    EXPECT_EQ(doubtAsked(models), Doubt::Series);
    EXPECT_EQ(batchesAndMs(models, {{Doubt::Series, "LARGE"}}), (Pairs{{1, 9}}));
    EXPECT_THAT(importRefusal(models, {{Doubt::Series, "huge"}}), HasSubstr("\"huge\" is not one of the choices"));
}

TEST(TimingTable, RefusalsNameTheLineAndTheCell) {
    const struct {
        const char* text;
        const char* message;
    } cases[] = {
        {"batch,latency_ms\n1,about 3\n2,4\n", R"(sample, line 2: "about 3" under "latency_ms" is not a number)"},
        {"batch,latency_ms\n1,3\n2,NaN\n", "line 3: \"NaN\""},
        {"batch,latency_ms\n1,3\n2,\n", "line 3: The empty cell"},
        {"batch,latency_ms\n1,3\n2,-4\n", "between a microsecond and an hour"},
        {"batch,latency_ms\n1,3\n2,1e999\n", "is not a number"},
        {"batch,latency_ms\n1.5,3\n", "not a whole number"},
        {"batch,latency_ms\n1,2,97\n2,3,74\n", "This row has 3 cells"},
        {"batch,latency_ms\n1,3 kg\n", "not in a unit of time"},
        {"batch,qps\n8,125\n", "may count batches or items"},
        {"batch,latency_ms\n", "no rows"},
        {"batch,queue_ms\n1,3\n", "needs a column"},
        {"size,speed\n1,3\n", "has no column \"batch\""},
        {" \n", "It is empty"},
    };
    for (const auto& row : cases)
        EXPECT_THAT(importRefusal(row.text), HasSubstr(row.message)) << row.text;
}

TEST(WrittenTimes, ReadAsUtc) {
    constexpr double moment = 1'706'709'900; // 31 January 2024, 14:05 UTC.
    for (const char* text :
         {"2024-01-31T14:05:00Z", "2024-01-31 14:05", "2024/01/31 2:05:00 PM", "2024-01-31T19:35:00.000+05:30",
          "31.01.2024 14:05:00,0", "31/Jan/2024:07:05:00 -0700", "Wed, 31 Jan 2024 14:05:00 GMT", "1/31/24 14:05",
          "Jan 31, 2024 @ 14:05:00.000", "2024-01-31 15:05:00 CET"}) {
        const std::optional<WrittenTime> time = readTime(text);
        ASSERT_TRUE(time && !time->isAmbiguous()) << text;
        EXPECT_EQ((time->dayFirst ? time->dayFirst : time->monthFirst)->value, moment) << text;
    }
    for (const char* text : {"2023-02-29", "2024-13-01", "2024-01-31 25:00", "1.234.567", "12", "10.0.0.1", "May"})
        EXPECT_FALSE(readTime(text)) << text;
}

TEST(TableReader, ReadsBackAnyQuotedCells) {
    std::mt19937 random(1);
    constexpr std::string_view alphabet = "ab,;\t\"|\n ";
    for (int round = 0; round < 300; ++round) {
        const char separator = ",;\t"[round % 3];
        std::string text = fmt::format("id{0}note{0}size\n", separator);
        std::vector<std::string> notes(1 + random() % 5, "x");
        for (std::string& note : notes) {
            std::string quoted = note;
            for (auto length = random() % 8; length > 0; --length) {
                note += alphabet[random() % alphabet.size()];
                quoted.append(note.back() == '"' ? 2 : 1, note.back());
            }
            note += 'y';
            text += fmt::format("7{0}\"{1}y\"{0}{2}.5\n", separator, quoted, note.size());
        }
        const Source source{text, "sample"};
        TableReader table(source);
        for (const std::string& note : notes) {
            ASSERT_TRUE(table.next()) << text;
            ASSERT_EQ(table.cell(1), note) << text;
            ASSERT_EQ(table.number(2).value, static_cast<double>(note.size()) + 0.5) << text;
        }
        EXPECT_FALSE(table.next());
    }
}

TEST(Import, DamagedTextIsReadOrRefusedButNeverGivesNonsense) {
    const std::string samples[] = {
        "model;batch;latency (ms)\n\"a\";1;2,5\na;8;1.250,5\n",
        "Time,requests/s\n2024-01-31 10:00:00,5\n2024-01-31 10:01:00,7K req/s\n2024-01-31 10:03:00,2\n",
        "1706709900.5\n1706709901\n1706709907.25\n",
        R"(max_batch_size: 8 input [{ name: "a\x41" dims: [3, -1] }] dynamic_batching { preferred_batch_size: [2] })",
        "Input inference shape : x=4x3\nThroughput: 9 qps\nLatency: min = 1 ms, mean = 2 ms\n",
        R"({"data":{"resultType":"matrix","result":[{"metric":{"__name__":"a_total"},"values":[[1,"1"],[2,"5"]]}]}})",
    };
    constexpr std::string_view damage = "0919,.;:-e\"\n {}[]\\#";
    std::mt19937 random(2);
    int read = 0;
    for (int round = 0; round < 3000; ++round) {
        std::string text = samples[round % std::size(samples)];
        for (auto edits = 1 + random() % 3; edits > 0; --edits)
            text.replace(random() % text.size(), random() % 3, random() % 2, damage[random() % damage.size()]);
        try {
            const Imported file = importedText(text);
            ++read;
            if (const auto* traffic = file.as<TrafficFile>()) {
                ASSERT_TRUE(std::isfinite(traffic->recording.peak.value) && traffic->recording.mean.value > 0) << text;
            }
            if (const auto* benchmark = file.as<Benchmark>()) {
                ASSERT_GE(benchmark->measurements.at(0).time, limits::minTime) << text;
            }
        } catch (const InputError& error) {
            ASSERT_THAT(error.what(), HasSubstr("sample")) << text;
        }
    }
    EXPECT_GT(read, 500);
}

} // namespace
} // namespace inferplan

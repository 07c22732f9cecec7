#include "io/import/importing.h"
#include "support/fixtures.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <random>

namespace inferplan {
namespace {

Recording recordingOfFixture(const std::string& name) {
    return importTraffic(fixture("traffic/" + name)).recording;
}

Recording recordingOfText(std::string_view text, const Answers& answers = {}) {
    return std::get<TrafficFile>(importedText(text, answers).content).recording;
}

/// Writes `records` for each of seven requests, with the time as {0} and the request's number as {1}.
std::string sevenRequests(std::string text, std::string_view records) {
    int request = 0;
    for (const double time : {0.0, 0.4, 2.1, 2.2, 5.9, 6.5, 9.0})
        text += fmt::format(fmt::runtime(records), fmt::format("{:.1f}", 1'738'317'600 + time), ++request);
    return text;
}

TEST(TrafficRecords, ReadsTheLogsOfK6AndCloudFront) {
    EXPECT_EQ(requestsIn(recordingOfFixture("k6_points.json")), 12);
    EXPECT_EQ(requestsIn(recordingOfFixture("date_tab_time.log")), 30);
}

TEST(TrafficRecords, CountsEachRequestOnce) {
    const struct {
        const char* name;
        std::string text;
        Answers answers;
    } cases[] = {
        {"k6's table",
         sevenRequests("metric_name,timestamp,metric_value,method,status\n",
                       "http_reqs,{0},1.000000,GET,200\nhttp_req_duration,{0},8.5,GET,200\nvus,{0},1,,\n")},
        {"k6 with gRPC, and the metric last",
         sevenRequests(R"({"type":"Metric","data":{"type":"gauge"},"metric":"vus"})"
                       "\n",
                       R"({{"type":"Point","data":{{"time":{0},"value":9}},"metric":"grpc_req_duration"}})"
                       "\n"
                       R"({{"type":"Point","data":{{"time":{0},"value":1}},"metric":"vus"}})"
                       "\n")},
        {"another tool's metrics",
         sevenRequests("", "{{\"ts\": {0}, \"metric\": \"sent\"}}\n{{\"ts\": {0}, \"metric\": \"wait\"}}\n"),
         {{Doubt::Series, "sent"}}},
        {"request IDs", sevenRequests("", "{{\"time\":{0},\"reqId\":\"r{1}\",\"msg\":\"in\"}}\n"
                                          "{{\"time\":{0},\"reqId\":\"r{1}\",\"msg\":\"out\"}}\n")},
        {"request IDs in a table", sevenRequests("time,request_id,step\n", "{0},r{1},in\n{0},r{1},out\n")},
        {"events in logfmt",
         sevenRequests("", "ts={0} msg=\"request started\"\nts={0} msg=\"request done\"\n"),
         {{Doubt::Series, "started"}}},
        {"one record each", sevenRequests("", "{{\"ts\":{0},\"request_id\":\"r{1}\",\"msg\":\"served\"}}\n")},
    };
    for (const auto& row : cases) {
        SCOPED_TRACE(row.name);
        ASSERT_EQ(importRefusal(row.text, row.answers), "");
        EXPECT_EQ(requestsIn(recordingOfText(row.text, row.answers)), 7);
        if (!row.answers.empty()) {
            EXPECT_EQ(doubtAsked(row.text), Doubt::Series);
            EXPECT_EQ(requestsIn(recordingOfText(row.text, {{Doubt::Series, "sum"}})), 14);
        }
    }
}

TEST(TrafficRecords, ARepeatedScrapeIsNoBurst) {
    const Recording recording = recordingOfFixture("prometheus-step15s-scrape1m.json");
    EXPECT_NEAR(recording.peak.value, 500, 0.1);
    EXPECT_NEAR(recording.mean.value, 500, 0.1);
}

TEST(TrafficRecords, AConstantRateStaysConstantAtAnyStepBelowTheScrapeInterval) {
    std::mt19937 random(5);
    for (int round = 0; round < 100; ++round) {
        const auto scrape = 15 * (1 + random() % 8);
        const auto step = 1 + random() % (scrape * 9 / 10);
        const auto phase = random() % scrape;
        std::string text = "t,value\n";
        for (std::uint64_t time = 0; time < 100 * scrape; time += step)
            text += fmt::format("{},{}\n", time, (time + phase) / scrape * scrape * 500);
        const Recording recording = recordingOfText(text, {{Doubt::Values, "totals"}});
        EXPECT_NEAR(recording.peak.value, 500, 10) << "step " << step << ", scrape " << scrape;
        EXPECT_NEAR(recording.mean.value, 500, 10) << "step " << step << ", scrape " << scrape;
    }
}

TEST(TrafficRecords, ACounterKeepsItsIdleTimeAndItsBursts) {
    const Answers totals{{Doubt::Values, "totals"}};
    EXPECT_EQ(recordingOfText("t,n\n0,0\n10,50\n20,50\n30,50\n40,950\n50,960\n60,960\n", totals).peak, PerSecond{90});

    // It is scraped every 20 s, and two scrapes in the middle find nothing new.
    const Recording scraped = recordingOfText(
        "t,n\n0,0\n10,0\n20,200\n30,200\n40,400\n50,400\n60,400\n70,400\n80,400\n90,400\n100,1000\n", totals);
    EXPECT_EQ(scraped.peak, PerSecond{30});
    EXPECT_EQ(scraped.rates.at(5), PerSecond{0});
    EXPECT_DOUBLE_EQ(requestsIn(scraped), 1000);
}

TEST(TrafficRecords, APeriodWithNoCountWasIdleButOneWithNoRateIsUnknown) {
    const Recording sparse = recordingOfFixture("cloudwatch-sparse.json");
    EXPECT_DOUBLE_EQ(sparse.mean.value, 10);
    EXPECT_DOUBLE_EQ(sparse.peak.value, 100);
    EXPECT_DOUBLE_EQ(requestsIn(sparse), 36'000);

    const std::string text = "t,value\n0,60\n60,60\n180,60\n";
    EXPECT_DOUBLE_EQ(recordingOfText(text, {{Doubt::Values, "counts"}}).mean.value, 0.75);
    EXPECT_DOUBLE_EQ(recordingOfText(text, {{Doubt::Values, "rates"}}).mean.value, 60);
    EXPECT_DOUBLE_EQ(recordingOfText("t,count\n0,60\n60,60\n120,NaN\n180,60\n").mean.value, 1);
    EXPECT_DOUBLE_EQ(recordingOfText("t,count\n0,9\n1,5\n9999999,6\n").mean.value, 2e-6);

    const Recording apart = recordingOfText(R"({"Datapoints":[{"Timestamp":"2025-01-31T10:00:00Z","Sum":60},
        {"Timestamp":"2025-01-31T10:02:00Z","Sum":120},{"Timestamp":"2025-01-31T10:05:00Z","Sum":180}]})");
    EXPECT_EQ(apart.step, Seconds{60});
    EXPECT_DOUBLE_EQ(apart.mean.value, 1);
}

} // namespace
} // namespace inferplan

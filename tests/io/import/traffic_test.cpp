#include "io/import/importing.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <random>

namespace inferplan {
namespace {

using testing::HasSubstr;

Recording recordingIn(std::string_view text, const Answers& answers = {}) {
    return std::get<TrafficFile>(importedText(text, answers).content).recording;
}

std::string prometheusAnswer(std::string_view results) {
    return fmt::format(R"({{"status":"success","data":{{"resultType":"matrix","result":[{}]}}}})", results);
}

TEST(TrafficImport, DoesNotTakeAClockOfWholeSecondsForBursts) {
    std::mt19937_64 random(1);
    std::exponential_distribution<double> gap(200);
    std::string text;
    double time = 1738317600;
    for (int request = 0; request < 20'000; ++request) {
        time += gap(random);
        text += fmt::format("ts={} GET /\n", static_cast<long long>(time));
    }
    const RequestLog log = recordingIn(text).log.value();
    EXPECT_TRUE(log.wholeSeconds);
    EXPECT_NEAR(log.burstiness, 1, 0.05); // The gaps of random traffic have a deviation equal to their mean.
}

TEST(TrafficImport, EveryLayoutGivesTheSameRates) {
    // Three minutes at 2, 10 and 3 requests a second.
    const struct {
        const char* name;
        std::string text;
        Answers answers;
    } cases[] = {
        {"rates", "time,rps\n2025-01-31 10:00,2\n2025-01-31 10:01,10\n2025-01-31 10:02,3\n"},
        {"per minute, past midnight", "time;requests per minute\n23:59;120\n00:00;600\n00:01;180\n"},
        {"counts, newest first", "count,ts\n180,1738317720\n600,1738317660\n120,1738317600\n"},
        {"date beside clock", "Date,Time,QPS\n31/01/2025,10:00,2\n31/01/2025,10:01,10\n31/01/2025,10:02,3\n"},
        {"minutes", "minute,value\n0,120\n1,600\n2,180\n", {{Doubt::Values, "counts"}}},
        {"totals with a restart", "t,served\n0,900\n60,1020\n120,600\n180,780\n", {{Doubt::Values, "totals"}}},
        {"spreadsheet days",
         "time,rps\n45352.4166666667,2\n45352.4173611111,10\n45352.4180555556,3\n",
         {{Doubt::TimeUnit, "days"}}},
        {"Grafana, formatted", "\"Time\",\"api\"\r\n2025-01-31 10:00:00,2 req/s\r\n2025-01-31 10:01:00,0.01K req/s\r\n"
                               "2025-01-31 10:02:00,180 req/m\r\n"},
        {"Grafana, series named by status",
         "\"Time\",\"200\",\"500\"\n1738317600000,2,undefined\n1738317660000,9,1\n1738317720000,3,0\n",
         {{Doubt::Values, "rates"}, {Doubt::Series, "sum"}}},
        {"Grafana, long",
         "Series;Time;Value\nTotal;2025-01-31T10:00:00Z;2\nTotal;2025-01-31T10:01:00Z;10\n"
         "Total;2025-01-31T12:02:00+02:00;3\nErrors;2025-01-31T10:00:00Z;null\nErrors;2025-01-31T10:01:00Z;1\n",
         {{Doubt::Values, "rates"}, {Doubt::Series, "Total"}}},
        {"a zone's name",
         "Time,rps\n2024-03-01 10:00:00 CST,2\n2024-03-01 10:01:00 CST,10\n2024-03-01 10:02:00 CST,3\n"},
        {"a zone's name under an unknown header",
         "Zeit,Last\n2024-03-01 10:00:00 JST,2\n2024-03-01 10:01:00 JST,10\n2024-03-01 10:02:00 JST,3\n",
         {{Doubt::Values, "rates"}}},
        {"summer time begins in Chicago",
         "when,rps\n2024-03-10 01:59 CST,2\n2024-03-10 03:00 CDT,10\n2024-03-10 03:01 CDT,3\n"},
        {"summer time ends in London",
         "when,rps\n2024-10-27 01:59 BST,2\n2024-10-27 01:00 GMT,10\n2024-10-27 01:01 GMT,3\n"},
        {"Go's times", "when,rps\n2024-03-01 10:00:00 +0530 IST,2\n2024-03-01 10:01:00 +0530 IST,10\n2024-03-01 "
                       "10:02:00 +0530 IST,3\n"},
        {"the output of date",
         "when,rps\nTue Dec 31 23:59:00 IST 2024,2\nWed Jan  1 00:00:00 IST 2025,10\nWed Jan  1 00:01:00 IST 2025,3\n"},
        {"JSON lines",
         "{\"ts\":1738317600,\"rps\":2}\n{\"ts\":1738317660,\"rps\":10}\n{\"ts\":1738317720,\"rps\":3}\n"},
        {"Prometheus rates",
         prometheusAnswer(R"({"metric":{},"values":[[0,"2"],[60,"1e+01"],[120,"3"],[180,"NaN"]]})"),
         {{Doubt::Values, "rates"}}},
        {"Prometheus counters, each restarting alone",
         prometheusAnswer(
             R"({"metric":{"__name__":"n","pod":"a"},"values":[[0,"500"],[60,"560"],[120,"300"],[180,"390"]]},
                             {"metric":{"__name__":"n","pod":"b"},"values":[[0,"0"],[60,"60"],[120,"360"],[180,"450"]]})"),
         {{Doubt::Values, "totals"}, {Doubt::Series, "sum"}}},
        {"Prometheus raw counter",
         prometheusAnswer(
             R"({"metric":{"__name__":"a_total"},"values":[[0,"5"],[60,"125"],[120,"725"],[180,"905"]]})")},
        {"Prometheus below a comment",
         "// Saved on Friday\n" + prometheusAnswer(R"({"metric":{},"values":[[0,"2"],[60,"10"],[120,"3"]]})"),
         {{Doubt::Values, "rates"}}},
        {"CloudWatch statistics", R"({"Datapoints":[{"Timestamp":"2025-01-31T10:02:00Z","Sum":180,"Unit":"Count"},
            {"Timestamp":"2025-01-31T10:00:00Z","Sum":120},{"Timestamp":"2025-01-31T10:01:00Z","Sum":600}]})"},
        {"CloudWatch data", R"({"MetricDataResults":[{"Label":"RequestCount","Values":[180,600,120],
            "Timestamps":["2025-01-31T10:02:00Z","2025-01-31T10:01:00Z","2025-01-31T10:00:00Z"]}]})"},
    };
    for (const auto& row : cases) {
        SCOPED_TRACE(row.name);
        ASSERT_EQ(importRefusal(row.text, row.answers), "");
        const Recording recording = recordingIn(row.text, row.answers);
        EXPECT_NEAR(recording.step.value, 60, 1e-9);
        ASSERT_EQ(recording.rates.size(), 3U);
        EXPECT_NEAR(recording.rates[0].value().value, 2, 1e-9);
        EXPECT_NEAR(recording.peak.value, 10, 1e-9);
        EXPECT_NEAR(recording.mean.value, 5, 1e-9);
    }
}

TEST(TrafficImport, EveryLayoutOfALogGivesTheSameRequests) {
    for (const char* text : {
             "timestamp,tokens,status\n2025-01-31 10:00:00.5000000,9,200\n2025-01-31 10:00:01,7,200\n"
             "2025-01-31 10:00:06.5,8,500\n",
             "0\n0.5\n6\n",
             "arrival_ms\n6000\n0\n500\n",
             "1738317600500\n1738317601000\n1738317606500\n",
             "2025-01-31 10:00:00,500 INFO served a\n2025-01-31 10:00:01,000 INFO served b\n  at a stack frame\n"
             "2025-01-31 10:00:06,500 WARN served c\n",
             "10.0.0.1 - - [31/Jan/2025:10:00:00 +0000] \"GET /a HTTP/1.1\" 200 9\n"
             "10.0.0.2 - - [31/Jan/2025:10:00:02 +0000] \"GET /b HTTP/1.1\" 200 9\n"
             "10.0.0.3 - - [31/Jan/2025:11:00:06 +0100] \"GET /c HTTP/1.1\" 200 9\n",
             "{\"ts\":1738317600.5,\"a\":1}\n{\"ts\":1738317601,\"a\":2}\n{\"ts\":1738317606.5,\"a\":3}\n",
         }) {
        SCOPED_TRACE(text);
        ASSERT_EQ(importRefusal(text), "");
        const Recording recording = recordingIn(text);
        ASSERT_TRUE(recording.log);
        EXPECT_EQ(recording.log->requests, 3U);
        EXPECT_NEAR(recording.log->span.value, 6, 1e-6);
    }
}

TEST(TrafficImport, AsksWhatTheFileDoesNotSay) {
    EXPECT_EQ(doubtAsked("time,value\n10:00,5\n10:01,7\n"), Doubt::Values);
    EXPECT_EQ(doubtAsked("time,count\n10:00,5\n10:01,7\n10:02,9\n"), Doubt::Values) << "It may be a running total.";
    EXPECT_EQ(doubtAsked("time,web rps,app rps\n10:00,5,1\n10:01,7,1\n"), Doubt::Series);
    EXPECT_EQ(
        doubtAsked("Zeit,Last\n2024-03-01 10:00 Chicago,5\n2024-03-01 10:01 Chicago,7\n2024-03-01 10:02 Chicago,6\n"),
        Doubt::Values)
        << "Rates whose times cannot be read must not pass for requests.";
    EXPECT_EQ(doubtAsked("time,rps\n45352.5,2\n45352.75,3\n"), Doubt::TimeUnit);

    const std::string days = "date,rps\n01/02/2025,5\n02/02/2025,7\n";
    EXPECT_EQ(doubtAsked(days), Doubt::Dates);
    EXPECT_EQ(recordingIn(days, {{Doubt::Dates, "day-first"}}).step, hours(24));
    EXPECT_EQ(recordingIn(days, {{Doubt::Dates, "month-first"}}).step, hours(31 * 24));
    EXPECT_EQ(recordingIn("date,rps\n01/12/2025,5\n01/13/2025,7\n").step, hours(24)) << "A later date settles it.";
}

TEST(TrafficImport, RefusesWhatIsNotTraffic) {
    const std::pair<std::string, const char*> cases[] = {
        {"time,rps\n10:00,5\n10:01,-2\n", "not traffic"},
        {"time,rps\n10:00,0\n10:01,0\n", "0 throughout"},
        {"12.1\n11.9\n12.3\n", "do not rise"},
        {"time,rps\n10:00,5\n", "one time only"},
        {"1738317600.25\n1738317600.25\n1738317600.25\n", "no time"},
        {"time,rps\n10:00,\n10:01,\n", "no values"},
        {"time,rps\n10:00,5\n10:01,6\nsoon,7\n", "line 4: \"soon\""},
        {"time,cpu\n10:00,5%\n10:01,7%\n", "rates, counts or running totals"},
        {"time,value\n10:00,5 kB/s\n10:01,7 kB/s\n", "not an amount of requests"},
        {"date,rps\n13/01/2025,5\n01/14/2025,7\n", "Write all dates one way"},
        {prometheusAnswer(""), "matched no series"},
        {R"({"data":{"resultType":"vector","result":[]}})", "query_range"},
        {R"({"Datapoints":[{"Timestamp":"2025-01-31T10:00:00Z","Maximum":7,"Unit":"Percent"}]})", "unit is Percent"},
        {R"({"Datapoints":[{"Timestamp":"2025-01-31T10:00:00Z","Average":1,"Unit":"Count"}]})", "--statistics Sum"},
    };
    for (const auto& [text, message] : cases)
        EXPECT_THAT(importRefusal(text), HasSubstr(message)) << text;
}

TEST(TrafficImport, UnknownValuesKeepTheirPlaceInTime) {
    const Recording recording = recordingIn("t,rps\n0,2\n15,NaN\n30,null\n75,20\n");
    EXPECT_EQ(recording.step, Seconds{15});
    EXPECT_EQ(recording.mean, PerSecond{11});
}

TEST(TrafficImport, ACoarseClockDoesNotPassForBursts) {
    std::mt19937 random(3);
    std::exponential_distribution<double> gap(50);
    std::string text = "timestamp\n";
    double time = 1'738'317'600;
    for (int request = 0; request < 10'000; ++request)
        text += fmt::format("{:.0f}\n", std::floor(time += gap(random)));
    const Recording recording = recordingIn(text);
    EXPECT_NEAR(recording.mean.value, 50, 2);
    EXPECT_NEAR(recording.log.value().burstiness, 1, 0.05);
}

TEST(TrafficImport, CountsAndTheirRunningTotalKeepEveryRequest) {
    std::mt19937 random(4);
    for (int round = 0; round < 50; ++round) {
        const auto step = 1 + random() % 600;
        std::string counts = "t,value\n";
        std::string totals = "t,value\n0,1000\n";
        std::uint64_t requests = 0;
        for (std::uint64_t row = 1; row <= 40; ++row) {
            const auto count = 1 + random() % 5000;
            requests += count;
            counts += fmt::format("{},{}\n", row * step, count);
            if (row % 7 != 3) // A missed reading loses nothing of a counter.
                totals += fmt::format("{},{}\n", row * step, 1000 + requests);
        }
        EXPECT_NEAR(requestsIn(recordingIn(counts, {{Doubt::Values, "counts"}})), static_cast<double>(requests), 1e-6);
        EXPECT_NEAR(requestsIn(recordingIn(totals, {{Doubt::Values, "totals"}})), static_cast<double>(requests), 1e-6);
    }
}

} // namespace
} // namespace inferplan

#include "present/csv.h"
#include "present/format.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <random>

namespace inferplan {
namespace {

TEST(Format, RoundsAndNamesItsUnit) {
    const std::pair<std::string, const char*> cases[] = {
        {formatNumber(1192.25), "1,192"},
        {formatNumber(7.2), "7.2"},
        {formatNumber(0.12345), "0.123"},
        {formatNumber(999.96), "1,000"},
        {formatNumber(-1234567), "-1,234,567"},
        {formatNumber(0), "0"},
        {formatFixed(-0.04, 1), "0.0"},
        {formatLarge(25'557'032), "25.6 million"},
        {formatLarge(8.03e9), "8.03 billion"},
        {formatFactor(1.43), "1.43×"},
        {formatFactor(2.54), "2.5×"},
        {formatShare(0.9204), "92%"},
        {formatShare(0.0486), "4.9%"},
        {formatShare(0.996), "99.6%"},
        {formatShare(0.9999999), "99.99%"},
        {formatShare(1), "100%"},
        {formatShare(1e-7), "<0.01%"},
        {formatPercentile(0.999), "p99.9"},
        {formatMoney({1016.16}, {}), "$1,016"},
        {formatMoney({3.3333}, {}), "$3.33"},
        {formatMoney({0.12255}, {}), "$0.123"},
        {formatMoney({0.5}, {}), "$0.50"},
        {formatMoney({3.3333e-6}, {}), "$0.00000333"},
        {formatMoney({-12.5}, {}), "-$12.50"},
        {formatMoney({-12.5}, {"EUR", 0.8}), "-€10.00"},
        {formatMoney({1000}, {"CHF", 1.5}), "CHF\u00a01,500"},
        {formatHourly({1.392}, {}), "$1.392/h"},
        {formatHourly({0.17}, {}), "$0.17/h"},
        {formatHourly({0.0425}, {}), "$0.0425/h"},
        {formatMonthly({1.392}, {}), "$1,016/month"},
        {formatTime(microseconds(38.2)), "38.2 µs"},
        {formatTime(microseconds(999.9)), "1 ms"},
        {formatTime(milliseconds(12.04)), "12 ms"},
        {formatTime(milliseconds(999.9)), "1 s"},
        {formatTime({511}), "511 s"},
        {formatTime(hours(168)), "7 days"},
        {formatRate({500}, "photo"), "500 photos/s"},
        {formatRate({1}, "photo"), "1 photo/s"},
        {formatBytes({602'112}), "602 kB"},
        {formatBytes({999'900}), "1 MB"},
        {formatBitRate(gigabitsPerSecond(5)), "5 Gb/s"},
        {formatBandwidth(gigabytesPerSecond(320)), "320 GB/s"},
        {formatFlopsRate(teraflops(65)), "65 TFLOPS"},
        {formatCount(1, "vCPU"), "1 vCPU"},
        {formatCount(1200, "query"), "1,200 queries"},
        {formatCount(2, "batch"), "2 batches"},
        {formatCount(2, "day"), "2 days"},
        {listed({"a", "b", "c"}), "a, b and c"},
        {joined({"", "a", "", "b"}, "; "), "a; b"},
    };
    for (const auto& [actual, expected] : cases)
        EXPECT_EQ(actual, expected);
}

TEST(Format, NeverWritesANumberThatIsNotFinite) {
    for (const double value : {std::nan(""), HUGE_VAL, -HUGE_VAL}) {
        for (const std::string& text :
             {formatNumber(value), formatLarge(value), formatShare(value), formatFactor(value),
              formatMoney({value}, {}), formatHourly({value}, {}), formatMonthly({value}, {}), formatTime({value}),
              formatRate({value}, "photo"), formatBandwidth({value}), formatBitRate({value}), formatFlopsRate({value})})
            EXPECT_EQ(text, noFigure);
    }
}

TEST(Format, KeepsThreeDigitsOfAnyNumber) {
    std::mt19937 random(1);
    std::uniform_real_distribution exponent(-9.0, 12.0);
    for (int round = 0; round < 2000; ++round) {
        const double value = std::pow(10.0, exponent(random));
        std::string text = formatNumber(value);
        std::erase(text, ',');
        double read = 0;
        std::from_chars(text.data(), text.data() + text.size(), read);
        ASSERT_NEAR(read / value, 1, 0.005) << text;
    }
}

TEST(Csv, KeepsTextAsText) {
    const std::pair<const char*, const char*> cases[] = {
        {"plain", "plain"},
        {"a,b", "\"a,b\""},
        {"a;=1+1", "\"a;=1+1\""},
        {"say \"hi\"", R"("say ""hi""")"},
        {"two\nlines", "\"two\nlines\""},
        {"=1+1", "'=1+1"},
        {" @SUM(A1)", "' @SUM(A1)"},
        {"-2+3", "'-2+3"},
        {"-2.5", "-2.5"},
    };
    for (const auto& [cell, expected] : cases)
        EXPECT_EQ(toCsv(Table{{{"name"}}, {{cell}}}), std::string("name\r\n") + expected + "\r\n");
}

TEST(Csv, ListsAChartsPointsWithTheirCategoriesAndGaps) {
    const Chart chart{.x = {.title = "Load"},
                      .y = {.title = "Stage", .categories = {"Network", "Model"}},
                      .series = {{"GPU", Role::Gpu, Mark::Bars, {{0.42, 1, "bottleneck"}, {1234.5, std::nullopt}}}}};
    EXPECT_EQ(toCsv(chart), "Series,Load,Stage,Note\r\nGPU,0.42,Model,bottleneck\r\nGPU,1234.5,,\r\n");
}

TEST(Csv, ListsAHeatMapsCells) {
    const Chart chart{.x = {.title = "Rate"},
                      .y = {.title = "Batch"},
                      .heatMap = HeatMap{{10, 20}, {4}, {{1.5, std::nullopt}}, {.title = "p99"}}};
    EXPECT_EQ(toCsv(chart), "Rate,Batch,p99\r\n10,4,1.5\r\n20,4,\r\n");
}

} // namespace
} // namespace inferplan

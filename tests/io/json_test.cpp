#include "io/json/reader.h"
#include "io/json/writer.h"

#include "formatsupport.h"
#include "i18n/suggestion.h"
#include "io/files/textdecoding.h"

#include <QString>
#include <gmock/gmock.h>

#include <random>

namespace inferplan {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

TEST(DecodeText, GivesUtf8) {
    const struct {
        const char* name;
        std::string bytes;
        std::string text;
    } cases[] = {
        {"empty", "", ""},
        {"UTF-8", "é€😀", "é€😀"},
        {"UTF-8 with a mark", "\xEF\xBB\xBFé", "é"},
        {"UTF-16LE with a surrogate pair", "\xFF\xFE\xE9\0\x3D\xD8\0\xDE"s, "é😀"},
        {"UTF-16BE", "\xFE\xFF\0\xE9\x20\xAC"s, "é€"},
        {"UTF-16LE with no mark", "{\0}\0"s, "{}"},
        {"UTF-16BE with no mark", "\0{\0}"s, "{}"},
        {"UTF-32LE", "\xFF\xFE\0\0\0\xF6\x01\0"s, "😀"},
        {"Windows-1252",
         "caf\xE9, 1\xA0"
         "250 \xB5s",
         "café, 1\u00a0250 µs"},
        {"an overlong sequence", "\xC0\xAF", "À¯"},
    };
    for (const auto& row : cases)
        EXPECT_EQ(decodeText(row.bytes), row.text) << row.name;
}

TEST(NearestName, FindsSlipsAndNothingElse) {
    const std::vector<std::string> names{"max_batch", "max_delay_ms", "latency_ms", "t4", "l4"};
    const std::pair<const char*, std::optional<std::string>> cases[] = {
        {"max_bacth", "max_batch"}, {"MaxBatch", "max_batch"}, {"latency", "latency_ms"}, {"T-4", "t4"},
        {"colour", std::nullopt},   {"", std::nullopt}};
    for (const auto& [typed, nearest] : cases)
        EXPECT_EQ(nearestName(typed, names), nearest) << typed;
}

TEST(JsonDocument, SaysWhereAndWhyTextIsNotJson) {
    const struct {
        std::string text;
        const char* message;
    } cases[] = {
        {" \n", "f.json: the file is empty."},
        {"{\n\"a\": 1,\n}", "f.json: line 3, column 1: this is not valid JSON. Remove the comma"},
        {"{\n\"a\": 1\n\"b\": 2}", "line 3, column 3: this is not valid JSON. A comma or a closing bracket is missing"},
        {R"({"a": 1,5})", "Write numbers with a decimal point"},
        {R"({'a': 1})", "straight double quotes"},
        {R"({"a": NaN})", "line 1, column 7"},
        {R"({"a": "C:\models"})", "two backslashes"},
        {R"({"a": [1)", "The file ends too early."},
        {R"({"a": 1e999})", "This number is too large."},
        {"{} {}", "More follows the end"},
        {R"({"a": [0, {"b": 1, "c": 2, "b": 3}]})", R"(f.json: a[1]: "b" is given twice.)"},
        {std::string(100'000, '['), "nested more than 64 deep"},
        {"{\n\"a\": \"" + std::string(1'000'001, 'x') + "\"}", "f.json: a: a value is longer than 1000000 bytes."},
        {R"({"a": ")" + std::string(1'000'001, ',') + R"("})", "a value is longer"},
        {R"({"a": ")" + std::string(600'000, 'x') + R"(\")" + std::string(600'000, 'x') + R"("})", "a value is longer"},
        {"{}" + std::string(1'000'001, ' ') + "x", "this is not valid JSON"},
        {std::string(2'000'000, 'x'), "line 1, column 1: this is not valid JSON."},
    };
    for (const auto& row : cases)
        EXPECT_THAT(refusalOf([&] { return JsonDocument(row.text, "f.json"); }), HasSubstr(row.message));
}

TEST(JsonDocument, TakesCommentsMarksAndNullForAbsent) {
    const JsonDocument document("\xEF\xBB\xBF{\"a\": 1.5, // why\r\n\"b\": null}", "f.json");
    EXPECT_EQ(document.root().at("a").number(), 1.5);
    EXPECT_FALSE(document.root().find("b"));
}

TEST(JsonDocument, TakesTextsOfTheLongestLength) {
    const std::string longest(1'000'000, 'x');
    const JsonDocument document(R"({"a": ")" + longest + R"(", "b": ")" + longest + R"("})", "f.json");
    EXPECT_EQ(document.root().at("b").text().size(), longest.size());
}

TEST(JsonDocument, NamesThePathOfAWrongValue) {
    const JsonDocument document(R"({"a": [1, {"b": "1"}], "b": "1"})", "f.json");
    EXPECT_THAT(refusalOf([&] { return document.root().at("a").items()[1].at("b").number(); }),
                testing::StartsWith("f.json: a[1].b: Write a number here"));
}

TEST(JsonBuilder, KeepsShortEntriesAndListsOfNumbersOnALine) {
    const JsonBuilder entry = JsonBuilder::object().set("name", "a,\nb").set("gap", 0.1F);
    const JsonBuilder root =
        JsonBuilder::object().set("shape", std::vector{3.0, 224.0}).set("layers", JsonBuilder::list().add(entry));
    EXPECT_EQ(root.text(), R"({
  "shape": [3, 224],
  "layers": [
    {"name": "a,\nb", "gap": 0.1}
  ]
}
)");
}

TEST(JsonBuilder, AnyTimeSavesExactly) {
    std::mt19937_64 random(6);
    for (int round = 0; round < 5000; ++round) {
        const Seconds time{std::exp(std::uniform_real_distribution(-20.0, 15.0)(random))};
        const JsonDocument document(JsonBuilder(time).text(), "f.json");
        ASSERT_EQ(document.root().milliseconds(), time);
    }
}

TEST(JsonBuilder, WritesTypedMillisecondsAsTheyWereTyped) {
    for (int hundredths = 1; hundredths < 20'000; ++hundredths) {
        const double ms = hundredths / 100.0;
        ASSERT_EQ(JsonBuilder(milliseconds(ms)).text(), JsonBuilder(ms).text());
    }
    EXPECT_EQ(JsonBuilder(milliseconds(2.2)).text(), "2.2\n");
    EXPECT_EQ(JsonBuilder::percent(0.99).text(), "99\n");
    EXPECT_EQ(JsonBuilder(std::nan("")).text(), "null\n");
}

TEST(JsonBuilder, AnyTextReadsBack) {
    std::mt19937 random(2);
    for (int round = 0; round < 2000; ++round) {
        std::string bytes(random() % 12, ' ');
        for (char& byte : bytes)
            byte = static_cast<char>(random());
        const std::string text = QString::fromLatin1(bytes.data(), std::ssize(bytes)).toStdString();
        const JsonDocument document(JsonBuilder::object().set("text", text).text(), "f.json");
        ASSERT_EQ(document.root().at("text").text(), text);
        ASSERT_NO_THROW(JsonDocument(JsonBuilder(bytes).text(), "f.json"));
    }
}

} // namespace
} // namespace inferplan

#include "report/typesetter.h"

#include <QTextLayout>

#include <gtest/gtest.h>
#include <set>

namespace inferplan {
namespace {

constexpr QSizeF letterPaper(816, 1056);

QStringList textOn(const Page& page) {
    QStringList lines;
    for (const auto& item : page) {
        if (const auto* line = std::get_if<TextLine>(&item))
            lines.append(line->text);
    }
    return lines;
}

Table numberedRows(int count) {
    Table table{{{"Name"}, {"Cost", true}}};
    for (int row = 0; row < count; ++row)
        table.rows.push_back({"row " + std::to_string(row), "$1"});
    return table;
}

TEST(Typesetter, RepeatsATablesHeaderAndLosesNoRow) {
    const std::vector<Page> pages = typeset({.sections = {{"Long", {numberedRows(200)}}}}, letterPaper);
    ASSERT_GT(pages.size(), 2U);
    qsizetype rows = 0;
    for (std::size_t index = 1; index < pages.size(); ++index) {
        const QStringList text = textOn(pages[index]);
        EXPECT_EQ(text.count("Name"), 1);
        EXPECT_TRUE(text.contains(QString("Page %1 of %2").arg(index + 1).arg(pages.size())));
        rows += text.filter("row ").size();
    }
    EXPECT_EQ(rows, 200);
}

TEST(Typesetter, NeverLeavesAHeadingAtTheFootOfAPage) {
    for (int filler = 30; filler < 50; ++filler) {
        const ReportContent content{
            .sections = {{"First", {numberedRows(filler)}}, {"Second", {Paragraph{"Words"}, Table{{{}}, {{"cell"}}}}}}};
        for (const Page& page : typeset(content, letterPaper))
            EXPECT_EQ(textOn(page).contains("Second"), textOn(page).contains("cell")) << filler;
    }
}

TEST(Typesetter, KeepsPageOneToOnePageAndMovesLongNotesOffIt) {
    const struct {
        const char* name;
        int rows;
        std::size_t paragraphsOfNotes;
        std::size_t pages;
    } cases[] = {{"short", 5, 1, 1}, {"too long for the paper", 80, 0, 1}, {"long notes", 30, 30, 2}};
    for (const auto& row : cases) {
        const ReportContent content{.firstPage = {{"Sum", {numberedRows(row.rows)}}},
                                    .notes = {"Notes", {row.paragraphsOfNotes, Paragraph{"note"}}},
                                    .signatures = {"Signature"}};
        const std::vector<Page> pages = typeset(content, letterPaper);
        ASSERT_EQ(pages.size(), row.pages) << row.name;
        EXPECT_EQ(textOn(pages.front()).filter("row ").size(), row.rows) << row.name;
        EXPECT_TRUE(textOn(pages.front()).contains("Signature")) << row.name;
        EXPECT_EQ(static_cast<std::size_t>(textOn(pages.back()).count("note")), row.paragraphsOfNotes) << row.name;
    }
}

TEST(Typesetter, KeepsAFigureWithItsUnit) {
    const TextStyle style(11);
    for (const QString figure : {"15.8 GB/s", "500 photos/s", "8.5 min", "65 TFLOPS", "$1,016 a month"}) {
        const double width = style.widthOf("word " + figure) - 8;
        EXPECT_EQ(style.wrap(("word " + figure).toStdString(), width), QStringList({"word", figure}));
    }
}

TEST(Typesetter, JoinsArabicLettersButMakesNoLatinLigatures) {
    const auto glyphsOf = [](const QString& text) {
        QTextLayout layout(text, TextStyle(11).fontFor(text));
        layout.beginLayout();
        layout.createLine();
        layout.endLayout();
        const QList<quint32> glyphs = layout.glyphRuns().at(0).glyphIndexes();
        return std::multiset(glyphs.begin(), glyphs.end());
    };
    const std::multiset joined = glyphsOf(QString(3, QChar(0x0628))); // The letter beh has a form for each place.
    EXPECT_EQ(std::set(joined.begin(), joined.end()).size(), 3U);
    EXPECT_EQ(glyphsOf("traffic").size(), 7U);
}

TEST(Typesetter, FindsTheCharactersThatNoFontHas) {
    const QString rare = QString::fromStdU32String(U"\U0010FABC"); // No font should fill this place for private use.
    EXPECT_EQ(undrawableCharacters(typeset({.title = "Café µs × 2 → \u0628"}, letterPaper)), QStringList());
    EXPECT_EQ(undrawableCharacters(typeset({.title = (rare + "a" + rare).toStdString()}, letterPaper)),
              QStringList{rare});
}

TEST(Typesetter, KeepsAnyTextOnThePaper) {
    const std::string word(20'000, 'W');
    const ReportContent content{.title = word,
                                .sections = {{"Wide", {Paragraph{word}, Table{{{"a"}, {"b", true}}, {{word, word}}}}}}};
    for (const Page& page : typeset(content, letterPaper)) {
        for (const auto& item : page) {
            if (const auto* line = std::get_if<TextLine>(&item)) {
                const QRectF box(line->topLeft, QSizeF(line->style.widthOf(line->text), line->style.lineHeight()));
                ASSERT_TRUE(box.isEmpty() || QRectF({}, letterPaper).adjusted(30, 30, -30, -30).contains(box));
            }
        }
    }
}

} // namespace
} // namespace inferplan

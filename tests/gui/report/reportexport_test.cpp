#include "gui/windowtest.h"

#include "present/format.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFile>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>

namespace inferplan {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ReportExport : public WindowTest {
protected:
    /// Answers the dialog and the question for a file, and returns the text of the PDF.
    std::string exportedText(const std::function<void(QDialog&)>& fillIn = [](QDialog& /*dialog*/) {}) {
        const QString path = folder.filePath("plan.pdf");
        expectDialog([&fillIn](QDialog& dialog) {
            fillIn(dialog);
            dialog.accept();
        });
        expectFileDialog(path);
        trigger("exportPdfAction");
        EXPECT_TRUE(eventually([&] { return QFile::exists(path); }));
        QProcess reader;
        reader.start("pdftotext", {path, "-"});
        EXPECT_TRUE(reader.waitForFinished()) << "pdftotext, of poppler-utils, is needed";
        return reader.readAllStandardOutput().simplified().toStdString();
    }
};

TEST_F(ReportExport, HasTheFiguresOnShowAndThePinnedBaseline) {
    trigger("pinAction");
    const std::string text = exportedText();
    for (const std::string& wanted :
         {scenario().name, chartOf("latencyChart").title, std::string("$1,016"), std::string("$3.33"),
          std::string("Peak traffic"), std::string("the same as the baseline")})
        EXPECT_THAT(text, HasSubstr(wanted));
}

TEST_F(ReportExport, SavesWhatTheDialogChoosesAndKeepsItAsText) {
    const std::string text = exportedText([](QDialog& dialog) {
        auto* notes = dialog.findChild<QPlainTextEdit*>("notes");
        notes->setPlainText(QString(20'000, u'n'));
        EXPECT_FALSE(dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok)->isEnabled());
        notes->setPlainText("<i>Needed</i> by {0} March.");
        dialog.findChild<QLineEdit*>("title")->setText("R&D budget");
        dialog.findChild<QLineEdit*>("author")->setText("Ada");
        for (QCheckBox* box : dialog.findChildren<QCheckBox*>())
            box->setChecked(false);
    });
    EXPECT_THAT(text, AllOf(HasSubstr("R&D budget"), HasSubstr("Prepared by Ada"),
                            HasSubstr("<i>Needed</i> by {0} March."), HasSubstr("Page 1 of 1")));
    EXPECT_EQ(scenario().report.author, "Ada");
    EXPECT_FALSE(scenario().report.charts);
    window->document().undoStack().undo();
    EXPECT_TRUE(scenario().report == ReportSettings{});
}

TEST_F(ReportExport, AsksForTheSumAndShowsTheReplayOfTheWindow) {
    window->document().edit("Autoscale", [](Scenario& s) {
        s.traffic.peak = {1500};
        s.replay.autoscaler.enabled = true;
        s.replay.startUp = {30};
    });
    showTab("Traffic");
    ASSERT_TRUE(eventually([this] { return window->plans().autoscaledBill().has_value(); }));
    ASSERT_TRUE(eventually([this] { return textOf("outcome").starts_with("Over 24 h"); }));
    const std::string sum = formatMoney(window->plans().autoscaledBill()->perMonth.value(), {});
    EXPECT_THAT(textOf("headline"), HasSubstr(sum));
    const std::string outcome = textOf("outcome");
    EXPECT_THAT(exportedText(), AllOf(HasSubstr("for " + sum + " a month"), HasSubstr(outcome)));
}

} // namespace
} // namespace inferplan

#include "gui/windowtest.h"
#include "io/builtin/builtin.h"
#include "support/fixtures.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>

namespace inferplan {
namespace {

using testing::HasSubstr;

class Importing : public WindowTest {
protected:
    static QString sample(const char* name) { return QString::fromStdString(fixture(name).string()); }
    static QPushButton& importButton(const QDialog& dialog) {
        return *dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok);
    }
    const Chart& previewChart() const { return child<ChartView>("chart", "inferplan__ImportDialog").chart(); }
    bool asks(const QString& field) const { return child<QWidget>(field, "inferplan__ImportDialog").isVisible(); }

    /// Lets `answer` work the next preview, and then presses Import.
    void expectPreview(const std::function<void(QDialog&)>& answer = {}) {
        expectDialog([answer](QDialog& dialog) {
            if (answer)
                answer(dialog);
            ASSERT_TRUE(importButton(dialog).isEnabled());
            importButton(dialog).click();
        });
    }

    void dropAndAwait(const QString& path) {
        const int steps = window->document().undoStack().count();
        dropFile(path);
        ASSERT_TRUE(eventually([&] { return window->document().undoStack().count() == steps + 1 || HasFailure(); }));
        awaitAnswer();
    }
};

TEST_F(Importing, AnOnnxFileIsEstimatedUntilItsLogMeasuresIt) {
    expectPreview();
    dropAndAwait(sample("onnx/resnet18.onnx"));
    EXPECT_EQ(textOf("basis", "gpuCard"), "estimated");
    const Scenario estimated = scenario();
    const std::string estimatedFleet = textOf("fleet", "gpuCard");

    expectPreview([this](QDialog& /*dialog*/) {
        EXPECT_FALSE(asks("device") || asks("precision")) << "The log states both.";
        const std::vector<Series>& series = previewChart().series;
        ASSERT_EQ(series.size(), 3U);
        EXPECT_EQ(std::ranges::find(series, Mark::Dots, &Series::mark)->points.size(), 2U);
        EXPECT_EQ(std::ranges::find(series, Mark::FaintLine, &Series::mark)->points.back().x, 32);
    });
    dropAndAwait(sample("import/trtexec_t4_sweep.log"));
    EXPECT_THAT(textOf("basis", "gpuCard"), testing::StartsWith("measured"));
    EXPECT_EQ(scenario().model.layers, estimated.model.layers);
    EXPECT_NE(textOf("fleet", "gpuCard"), estimatedFleet) << "At 2.5 ms a photo, one T4 no longer serves 500 a second.";

    window->document().undoStack().undo();
    EXPECT_EQ(scenario(), estimated);
}

TEST_F(Importing, APastedSummaryAsksForWhatItLacksAndMovesThePlanThere) {
    QApplication::clipboard()->setText("Throughput: 200 qps\nLatency: min = 4 ms, mean = 5 ms\n");
    expectPreview([this](QDialog& dialog) {
        type("batch0", "8");
        choose("device", "a10g");
        EXPECT_FALSE(importButton(dialog).isEnabled());
        EXPECT_FALSE(asks("cores"));
        choose("precision", "fp16");
        choose("owner", "current");
    });
    trigger("pasteAction");
    awaitAnswer();
    EXPECT_EQ(scenario().model.name, referenceScenario().model.name);
    EXPECT_THAT(textOf("fleet", "gpuCard"), HasSubstr("g5."));
    EXPECT_THAT(textOf("basis", "gpuCard"), testing::StartsWith("measured"));
}

TEST_F(Importing, AnOpenInputShapeIsAskedFor) {
    expectPreview([this](QDialog& dialog) {
        EXPECT_FALSE(importButton(dialog).isEnabled());
        type("inputShape", "3 x 32 x 48");
    });
    dropAndAwait(sample("import/open_shape.onnx"));
    EXPECT_EQ(scenario().model.inputShape, (std::vector{3, 32, 48}));
    EXPECT_EQ(scenario().model.flopsPerItem, Flops{2.0 * 3 * 4 * 32 * 48}); // A 1 x 1 convolution to 4 channels.
}

TEST_F(Importing, ALongLogComesInThroughTheProgressDialog) {
    QByteArray log = "time_ms\n";
    constexpr int requests = 1'000'000;
    for (int request = 0; request < requests; ++request)
        log += QByteArray::number(request * 2) + '\n';
    expectPreview();
    dropAndAwait(writeFile("requests.csv", log));
    EXPECT_NEAR(scenario().traffic.average.value, 500, 0.01);
}

TEST_F(Importing, AnEncoderAsksForItsSequenceLength) {
    expectPreview([](QDialog& dialog) {
        EXPECT_FALSE(importButton(dialog).isEnabled());
        EXPECT_THAT(dialog.findChild<QLabel*>("inputShapeLabel")->text().toStdString(), HasSubstr("Sequence length"));
        auto* length = dialog.findChild<QLineEdit*>("inputShape");
        length->setText("256");
        emit length->editingFinished();
    });
    dropAndAwait(sample("llm/encoder_config.json"));
    EXPECT_THAT(scenario().model.inputShape, testing::ElementsAre(256));
    EXPECT_EQ(scenario().preprocessing.time, Seconds{});
}

TEST_F(Importing, TreesAreOfferedNeitherInt8NorOpenVino) {
    expectPreview();
    dropAndAwait(sample("onnx/tree_ensemble.onnx"));
    EXPECT_EQ(child<QComboBox>("cpuPrecision").findText("INT8"), -1);
    EXPECT_EQ(child<QComboBox>("cpuRuntime").findText("OpenVINO"), -1);
    EXPECT_GT(child<QComboBox>("cpuRuntime").findText("ONNX Runtime"), 0);
}

TEST_F(Importing, TrafficAsksWhatItsValuesAre) {
    expectPreview([this](QDialog& dialog) {
        EXPECT_FALSE(importButton(dialog).isEnabled());
        choose("values", "rates");
        EXPECT_EQ(previewChart().guides.at(0).at, 2400);
        choose("values", "counts");
    });
    dropAndAwait(sample("import/requests_per_period.csv"));
    EXPECT_EQ(scenario().traffic.peak, PerSecond{100});
    EXPECT_EQ(scenario().traffic.average, PerSecond{40});
}

TEST_F(Importing, SeveralFilesAreOneUndoStep) {
    expectPreview();
    EXPECT_TRUE(window->files().openFiles(
        {sample("import/trtexec_t4_sweep.log"), sample("import/config.pbtxt"), sample("onnx/resnet18.onnx")}));
    EXPECT_EQ(scenario().batching.maxBatch, 16);
    EXPECT_EQ(scenario().batching.maxDelay, milliseconds(2));
    EXPECT_FALSE(scenario().model.layers.empty() || scenario().model.timings.empty());
    window->document().undoStack().undo();
    EXPECT_EQ(scenario(), referenceScenario());
}

TEST_F(Importing, WhatIsCancelledOrRefusedChangesNothing) {
    expectDialog([](QDialog& dialog) { dialog.reject(); });
    EXPECT_FALSE(window->files().openFile(sample("import/trtexec_t4_sweep.log")));
    expectMessage(QMessageBox::Ok);
    EXPECT_FALSE(window->files().openFile(writeFile("summary.txt", "MLPerf Results Summary\n")));
    EXPECT_THAT(lastMessage, HasSubstr("trtexec"));
    EXPECT_FALSE(window->document().isModified());
}

} // namespace
} // namespace inferplan

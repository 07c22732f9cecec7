#include "i18n/phrase.h"
#include "io/import/importing.h"
#include "io/import/modelimport.h"
#include "support/fixtures.h"

#include <gmock/gmock.h>
#include <random>

namespace inferplan {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

MeasuredCurves mergedText(std::string_view text, const RunDetails& details = {}, const Answers& answers = {}) {
    return mergeBenchmarks(std::vector{importedText(text, answers)}, details, builtinCatalog());
}

MeasuredCurves mergedFixture(const std::string& name, const RunDetails& details = {}, const Answers& answers = {}) {
    return mergeBenchmarks(std::vector{importFile(fixture("timings/" + name), builtinCatalog(), {answers})}, details,
                           builtinCatalog());
}

double batchMs(const MeasuredCurves& merged, int batch) {
    return inMilliseconds(merged.curves.at(0).curve().value().time(batch));
}

TEST(TimingFiles, GiveTheTimeThatTheirOwnFiguresBearOut) {
    const struct {
        const char* file;
        RunDetails details;
        const char* series;
        int batch;
        double ms;
        const char* note;
    } cases[] = {
        {"trtexec_streams_summary.log", {.batches = {1}, .device = "t4"}, "", 1, 1000 / 546.168, "3.8 batches"},
        {"trtexec_overlapped_copies.log", {}, "", 10, 1000 / 40.997, "copies that overlap"},
        {"trtexec-11.log", {}, "", 8, 4, "CUDA graphs"},
        {"table_latency_with_queue.md", {}, "", 32, 100.839 - 36.775, "is taken out"},
        {"timm_results.csv", {}, "shelf_net", 2048, 168.843, nullptr},
        {"timm_results.csv", {}, "net18", 2048, 55.464, nullptr},
        {"perf_client_request_count.txt", {}, "", 1, 6.788, "compute time"},
        {"table_unit_in_title.md", {}, "T4", 16, 56.414, "Frames per second"},
        {"table_unit_in_title.md", {}, "OtherCard", 16, 16'000 / 488.933, "Frames per second"},
        {"table_no_batch_column.txt", {.batches = {1}}, "TensorRT", 1, 1.43, nullptr},
        {"table_no_batch_column.txt", {.batches = {8}}, "TensorRT", 8, 8 * 1.43, nullptr},
        {"table_shape_as_batch.md", {}, "", 32, 13.1884, "2.0 batches"},
        {"nbsp-timing.csv", {}, "", 2048, 1579.25, nullptr},
    };
    for (const auto& row : cases) {
        SCOPED_TRACE(row.file);
        const MeasuredCurves merged = mergedFixture(row.file, row.details, {{Doubt::Series, row.series}});
        ASSERT_EQ(merged.curves.size(), 1U);
        EXPECT_NEAR(batchMs(merged, row.batch), row.ms, 5e-4);
        if (row.note)
            EXPECT_THAT(merged.notes, Contains(HasSubstr(row.note)));
        else
            EXPECT_THAT(merged.notes, IsEmpty());
    }
    EXPECT_EQ(mergedFixture("nbsp-timing.csv").curves.at(0).measurements.size(), 4U);
    EXPECT_EQ(mergedFixture("table_shape_as_batch.md").curves.at(0).setup.inputShape, std::vector{128});
}

TEST(TimingFiles, AFractionOfACoreKeepsTheMachinesThroughput) {
    for (const std::optional<int> cores : {std::optional<int>(), std::optional(1), std::optional(2)}) {
        const MeasuredCurves merged =
            mergedFixture("openvino_core_share.txt", {.device = "c5.9xlarge", .cores = cores});
        const int workers = 18 / merged.curves.at(0).setup.cores.value();
        EXPECT_NEAR(workers * 1000 / batchMs(merged, 1), 160.6, 1);
        EXPECT_THAT(merged.notes, testing::Not(Contains(HasSubstr("Check"))));
    }
    EXPECT_THAT(mergedFixture("openvino_core_share.txt", {.device = "c5.2xlarge"}).notes,
                Contains(HasSubstr("18 physical cores in all, but c5.2xlarge has 4")));
}

TEST(TimingFiles, HaveThePrecisionThatReallyRan) {
    const struct {
        const char* file;
        RunDetails details;
        std::optional<Precision> precision;
        const char* note;
    } cases[] = {
        {"trtexec-10-tf32.log", {}, Precision::Tf32, "--noTF32"},
        {"trtexec-10-tf32.log", {.precision = Precision::Fp32}, Precision::Tf32, "--noTF32"},
        {"trtexec-10-tf32.log", {.device = "t4"}, Precision::Fp32, "states the device as a10g"},
        {"trtexec-10-tf32.log", {.precision = Precision::Int8}, Precision::Int8, "states the precision as tf32"},
        {"trtexec-11.log", {}, std::nullopt, "strongly typed"},
        {"benchmark_app-amx.log", {.device = "c7i.4xlarge", .precision = Precision::Fp32}, Precision::Bf16, "hint"},
        {"benchmark_app-amx.log", {.device = "c5.4xlarge", .precision = Precision::Fp32}, Precision::Fp32, "hint is"},
        {"benchmark_app-amx.log", {.cores = 8, .precision = Precision::Int8}, Precision::Int8, "cores as 2"},
    };
    for (const auto& row : cases) {
        const MeasuredCurves merged = mergedFixture(row.file, row.details);
        EXPECT_EQ(merged.curves.at(0).setup.precision, row.precision) << row.note;
        EXPECT_THAT(merged.notes, Contains(HasSubstr(row.note)));
    }
    EXPECT_FALSE(mergedFixture("trtexec-11.log").curves.at(0).setup.includesTransfers);
    const auto precisionWith = [](const char* flag) {
        return mergedText(fmt::format("&&&& RUNNING TensorRT.trtexec # trtexec --onnx=a.onnx {}\nPrecision: FP32\n"
                                      "Selected Device: NVIDIA L4\nLatency: min = 1 ms, mean = 2 ms\n",
                                      flag))
            .curves.at(0)
            .setup.precision;
    };
    EXPECT_EQ(precisionWith("--noTF32"), Precision::Fp32);
    EXPECT_EQ(precisionWith("--fp16"), Precision::Fp16);
    EXPECT_EQ(precisionWith("--stronglyTyped"), std::nullopt);
}

TEST(CrossChecks, UseTheRightFigureOrSayThatTwoDisagree) {
    const struct {
        const char* name;
        const char* text;
        RunDetails details;
        double msOfEight;
        const char* note;
    } cases[] = {
        {"overlap on a GPU", "batch,ms,images/s\n8,40,400\n", {.device = "t4"}, 20, "2.0 batches"},
        {"several workers on a CPU", "batch,ms,images/s\n8,40,400\n", {.device = "c5.xlarge"}, 40, "as it stands"},
        {"a throughput of other things", "batch,ms,throughput\n8,40,400000\n", {}, 40, "as it stands"},
        {"shapes under another name", "input,latency_ms\n1x3x9x9,5\n8x3x9x9,20\n", {}, 20, "first size"},
        {"colours and no-break spaces",
         "\x1b[32mAverage time cost:\x1b[0m\u00a020 ms\n",
         {.batches = {8}},
         20,
         nullptr},
        {"several GPUs", "gpus,batch,ms,images/s\n2,8,40,400\n", {}, 40, nullptr},
        {"a time per item", "batch,ms,images/s\n1,5,200\n8,2.5,400\n", {}, 20, "those of one item"},
        {"idle time", "batch,ms,images/s\n8,10,400\n", {}, 10, "stood idle"},
        {"batches a second", "batch,ms,throughput\n8,20,50\n", {}, 20, "count batches"},
        {"a queue beside the time", "batch,queue_ms,ms,images/s\n8,5,20,400\n", {}, 20, nullptr},
        {"a queue and no throughput", "batch,queue_ms,latency_ms\n8,5,20\n", {}, 20, "subtract that first"},
        {"a unit in the title", "Latency (ms)\nbatch,mine\n8,20\n", {}, 20, "title"},
        {"a shape beside its batch", "batch,shape,ms\n1,1x3x9x9,5\n8,8x3x9x9,20\n", {}, 20, nullptr},
        {"a shape without a batch", "shape,latency_ms\n3x9x9,20\n", {.batches = {8}}, 20, nullptr},
        {"pandas", "   batch  latency_ms\n0      1         5.0\n1      8        20.0\n", {}, 20, nullptr},
        {"qps that counts items",
         "Throughput: 400 qps\nLatency: min = 1 ms, mean = 20 ms\nGPU Compute Time: min = 1 ms, mean = 20 ms\n"
         "Total Host Walltime: 3 s\nTotal GPU Compute Time: 3 s\n",
         {.batches = {8}},
         20,
         nullptr},
        {"qps that may count items",
         "Throughput: 400 qps\nLatency: min = 1 ms, mean = 20 ms\n",
         {.batches = {8}},
         20,
         "as it stands"},
        {"a wrong batch for perf_analyzer",
         "Concurrency,Inferences/Second,Server Compute,p50 latency\n1,40,20000,25000\n",
         {.batches = {8}},
         20,
         "imply 1"},
        {"a wrong batch for benchmark_app",
         "Count: 50 iterations\nDuration: 1000 ms\nLatency: 20 ms\nThroughput: 100 FPS\n",
         {.batches = {8}},
         20,
         "imply 2"},
        {"parallel runs",
         "Average inference time cost: 20 ms\nNumber of inferences per second: 200\n",
         {.batches = {8}},
         20,
         "4.0 batches"},
    };
    for (const auto& row : cases) {
        SCOPED_TRACE(row.name);
        const MeasuredCurves merged = mergedText(row.text, row.details);
        EXPECT_NEAR(batchMs(merged, 8), row.msOfEight, 1e-9);
        if (row.note)
            EXPECT_THAT(merged.notes, Contains(HasSubstr(row.note)));
        else
            EXPECT_THAT(merged.notes, IsEmpty());
    }
}

TEST(CrossChecks, ACurveAgreesWithItsThroughputOrHasANote) {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> exponent(-3, 3);
    for (int round = 0; round < 200; ++round) {
        const int batch = 1 << (random() % 7);
        const double ms = 10 * std::exp2(exponent(random));
        const double rate = batch * 1000 / ms * std::exp2(exponent(random));
        const MeasuredCurves merged = mergedText(fmt::format("batch,ms,images/s\n{},{},{}\n", batch, ms, rate));
        const double planned = batch * 1000 / batchMs(merged, batch);
        EXPECT_GE(planned * 1.2, rate);
        EXPECT_TRUE(planned <= rate * 1.2 || !merged.notes.empty()) << ms << " ms beside " << rate;
    }
}

TEST(TableKinds, ATableThatMightBeTimingsOrTrafficGetsAQuestion) {
    for (const char* text : {"1,20\n2,30\n3,25\n", "n,time_ms\n1,20\n2,30\n4,55\n", "step_time_ms\n20\n21\n23\n",
                             "time,batch,latency_ms\n10:00:00,1,20\n10:00:01,2,30\n10:00:05,1,21\n",
                             "timestamp,batch,latency_ms\n1706709900,1,20\n1706709901,2,30\n1706709905,1,21\n"}) {
        SCOPED_TRACE(text);
        EXPECT_THAT(importRefusal(text), HasSubstr("timings or traffic"));
        EXPECT_EQ(importedText(text, {{Doubt::Values, "timings"}, {Doubt::TimeUnit, "ms"}}).format,
                  FileFormat::TimingTable);
        EXPECT_EQ(importedText(text, {{Doubt::Values, "requests"}}).format, FileFormat::RequestLog);
    }
    EXPECT_EQ(importedText("date,batch,latency_ms\n2024-01-31,1,20\n2024-01-31,2,30\n").format,
              FileFormat::TimingTable);
    EXPECT_EQ(importedText("1,20\n2,30\n", {{Doubt::TimeUnit, "ms"}}).format, FileFormat::TimingTable);
    EXPECT_EQ(importedText("model,time,rps\na,0,5\na,60,7\na,120,3\n").format, FileFormat::TrafficTable);
    EXPECT_EQ(importedText("id,time_ms\n1,20\n2,30\n3,55\n").format, FileFormat::RequestLog);
}

TEST(TimingTable, KeepsInputSizesAndUnknownRuntimesApart) {
    for (const char* text :
         {"model,img_size,batch,ms\na,160,1,2\na,224,1,4\n", "format,batch,ms\nCoreML,1,2\nNCNN,1,4\n"})
        EXPECT_EQ(doubtAsked(text), Doubt::Series) << text;
    EXPECT_THAT(importRefusal("Ran for 60 s\nbatch,mine\n8,20\n"), HasSubstr("needs a column"));
}

} // namespace
} // namespace inferplan

#include "core/planning/importsummary.h"
#include "i18n/phrase.h"
#include "io/benchmarks/benchmark.h"
#include "io/table/tablereader.h"

namespace inferplan {

void refuseIfWithoutBatchTimes(const TableReader& table) {
    const Source& source = table.source();
    if (table.find({"model config path", "satisfies constraints"})) {
        throw UnplannableFile(phrase("{}: This Model Analyzer table holds no batch times: its latency includes "
                                     "queueing, and its Batch is the client's, not the server's.",
                                     source.origin),
                              UnplannableFile::Lacks::ServerBatchTimes);
    }
    const std::string_view start = source.text.substr(0, 1U << 16U);
    const bool isAccuracyRun = start.size() < 400 && mentions(start, "encountered during test");
    if (isAccuracyRun || mentions(start, "MLPerf Results Summary") || mentions(start, ":::MLLOG")) {
        const std::string cause =
            isAccuracyRun ? phrase("This MLPerf summary is of an accuracy run, and holds no timings.")
                          : phrase("This MLPerf summary holds no batch times: its figures are for a whole system, "
                                   "include queueing and name no batch size.");
        throw UnplannableFile(phrase("{}: {}", source.origin, cause), UnplannableFile::Lacks::ModelBatchTimes);
    }
}

} // namespace inferplan

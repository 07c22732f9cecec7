#include "present/deployment/loadtest.h"

#include "core/text/shell.h"
#include "i18n/phrase.h"
#include "present/format.h"
#include "present/labels.h"

#include <fmt/ranges.h>

namespace inferplan {
namespace {

Table expectedFigures(const Deployment& deployment) {
    const LoadTest& test = deployment.loadTest;
    const Distribution& latency = *test.result.latency;
    Table table{{{phrase("Figure")}, {phrase("Expected"), true}},
                {{phrase("Throughput"), formatRate(test.rate * (1 - test.result.dropShare))},
                 {phrase("Inference count / execution count"), formatNumber(test.result.meanBatch)},
                 {phrase("Mean queue time"), formatTime(*test.meanWait)},
                 {phrase("Mean compute time (input + infer + output)"), formatTime(test.meanCompute)}}};
    for (const double share : {0.5, 0.95, 0.99})
        table.rows.push_back({phrase("{} latency", formatPercentile(share)), formatTime(latency.quantile(share))});
    if (deployment.option.side == Side::Gpu)
        table.rows.push_back({phrase("GPU utilisation in nvidia-smi"), formatShare(test.result.busy)});
    return table;
}

} // namespace

std::string loadTestCommand(const Deployment& deployment) {
    const LoadTest& test = deployment.loadTest;
    std::string command = fmt::format("perf_analyzer -m {} -u localhost:8001 -i grpc --async -b 1 \\\n"
                                      "  --request-rate-range={:.6g} --request-distribution=poisson \\\n"
                                      "  --percentile=99 --measurement-interval={:.0f}",
                                      shellWord(deployment.name), test.rate.value, inMilliseconds(test.window));
    if (!deployment.inputs.empty())
        command += " --input-data zero"; // Random token ids would be outside the vocabulary.
    for (const ModelInput& input : deployment.inputs)
        command += " \\\n  --shape " + shellWord(fmt::format("{}:{}", input.name, fmt::join(input.shape, ",")));
    return command;
}

Section loadTestSection(const Deployment& deployment) {
    Section section{phrase("Confirm it")};
    const auto add = [&section](std::string text) { section.blocks.emplace_back(Paragraph{std::move(text)}); };
    add(phrase(
        "This gives one server its share of the peak with the spares lost. Run it from a nearby machine, with that "
        "server's address in place of localhost."));
    section.blocks.emplace_back(Paragraph{loadTestCommand(deployment), Paragraph::Style::Code});
    if (deployment.inputs.empty())
        add(phrase("If an input has a free axis, such as a sequence length, add --shape NAME:LENGTH for it."));
    if (!deployment.loadTest.meanWait) {
        add(phrase("The server should fail to keep up. Its queue fills, and perf_analyzer stops with an error at the "
                   "first request that is refused."));
        return section;
    }
    add(phrase("perf_analyzer stops at the first request that is refused. If it does, raise max_queue_size on the "
               "server under test."));
    section.blocks.emplace_back(expectedFigures(deployment));
    add(phrase("The latencies are inside the server, without preprocessing; perf_analyzer adds the network's time. "
               "They rest on {} batch times.",
               displayName(deployment.option.service.basis)));
    if (const Shape shape = deployment.scenario.traffic.pattern.shape; shape != Shape::Random)
        add(phrase("The test's arrivals are random and the plan's are not ({}), so the plan's own latency differs.",
                   displayName(shape)));
    return section;
}

} // namespace inferplan

#include "io/benchmarks/benchmark.h"

#include "i18n/phrase.h"
#include "io/benchmarks/fields.h"

#include <algorithm>
#include <set>
#include <utility>

namespace inferplan {
namespace {

constexpr std::size_t maxModels = 5000;

void checkLimits(const TimedBatch& measurement, const Source& source) {
    if (measurement.batch && (*measurement.batch < 1 || *measurement.batch > limits::maxBatch))
        source.refuse(phrase("It has a batch of {}. Batches run from 1 to {}.", *measurement.batch, limits::maxBatch));
    if (!isBatchTime(measurement.time)) {
        source.refuse(phrase("It has a batch time of {:.6g} ms. Batch times run from a microsecond to an hour.",
                             inMilliseconds(measurement.time)));
    }
}

std::string joinedLabel(std::initializer_list<std::string> parts) {
    std::string label;
    for (const std::string& part : parts)
        label += label.empty() || part.empty() ? part : " " + part;
    return label;
}

/// The series of each measurement. A variant is part of the name only for a model that has several.
std::vector<std::string> seriesLabels(const std::vector<TimedBatch>& measurements, bool withDevice) {
    std::vector<std::string> labels;
    std::map<std::string, std::set<std::string>> variants;
    for (const TimedBatch& timed : measurements) {
        const RunSetup& setup = timed.setup;
        labels.push_back(joinedLabel({setup.model, shapeText(setup.inputShape), withDevice ? setup.device : ""}));
        variants[labels.back()].insert(timed.variant);
    }
    for (std::size_t index = 0; index < labels.size(); ++index) {
        if (variants[labels[index]].size() > 1)
            labels[index] = joinedLabel({labels[index], measurements[index].variant});
        if (labels[index].empty())
            labels[index] = "unnamed";
    }
    return labels;
}

} // namespace

void addNote(std::vector<std::string>& notes, std::string sentence) {
    if (std::ranges::find(notes, sentence) == notes.end())
        notes.push_back(std::move(sentence));
}

Benchmark ofOneModel(Benchmark benchmark, const Source& source, bool ofOneDevice) {
    Question question{Doubt::Series, phrase("It holds timings of several models, inputs or devices. Which one?")};
    const std::vector<std::string> labels = seriesLabels(benchmark.measurements, ofOneDevice);
    std::set<std::string_view> listed;
    for (const std::string& label : labels) {
        if (listed.insert(label).second)
            question.choices.push_back({label, label});
    }
    if (listed.size() > maxModels)
        source.refuse(phrase("It names more than {} models. Keep the rows of one.", maxModels));
    if (listed.size() > 1) {
        const std::string& chosen = question.choices[source.ask(question)].answer;
        std::vector<TimedBatch> all = std::exchange(benchmark.measurements, {});
        for (std::size_t index = 0; index < all.size(); ++index) {
            if (labels[index] == chosen)
                benchmark.measurements.push_back(std::move(all[index]));
        }
    }
    for (const TimedBatch& measurement : benchmark.measurements)
        checkLimits(measurement, source);
    return benchmark;
}

} // namespace inferplan
